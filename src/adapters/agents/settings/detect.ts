import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { HOSTS, type HostName } from '../../../memory/sessions/hosts.ts';
import { readContent, withFile } from './editing/files.ts';
import type { HostSettings, Part, Presence } from './host.ts';
import { claudeCode } from './hosts/claude-code.ts';
import { codex } from './hosts/codex.ts';
import { copilot } from './hosts/copilot.ts';
import { cursor } from './hosts/cursor.ts';
import { geminiCli } from './hosts/gemini-cli.ts';

const SETTINGS: Record<HostName, () => HostSettings> = {
  'claude-code': claudeCode,
  codex,
  'gemini-cli': geminiCli,
  cursor,
  copilot,
};

export function settingsOf(host: HostName): HostSettings {
  return SETTINGS[host]();
}

function isOnPath(command: string): boolean {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', '.bat', '.ps1'] : [''];
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.some((folder) => endings.some((ending) => existsSync(join(folder, command + ending))));
}

export function detectHosts(): HostName[] {
  return HOSTS.filter((host) => {
    const { folder, commands } = settingsOf(host);
    return existsSync(folder) || commands.some(isOnPath);
  });
}

export function presenceOf(part: Part): Presence {
  return withFile(part.file, () => part.inspect(readContent(part.file).text ?? ''));
}

/** Settings that cannot be read may hold us, so they count. */
export function isConnected(host: HostName): boolean {
  try {
    return settingsOf(host).parts.some((part) => presenceOf(part).launches.length > 0);
  } catch {
    return true;
  }
}
