import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ModelError } from '../../memory/model/port.ts';

const DEADLINE_SECONDS = 600;

/** With one of these, a client would bill that key and not use the user's login. */
const KEYS = /^(?:ANTHROPIC_API_KEY|OPENAI_API_KEY|CODEX_API_KEY|GITHUB_TOKEN|GH_TOKEN|BRAIN_\w*(?:KEY|PASSWORD))$/;

/**
 * Stands between us and the client, and ends the client's whole process group when the client exits, when the deadline
 * passes, or when our end of the channel closes, which the system does even if we are killed.
 */
const WATCHDOG = `
const [seconds, command, ...args] = process.argv.slice(1);
const { spawn, spawnSync } = require('node:child_process');
const isWindows = process.platform === 'win32';
const child = spawn(command, args, { stdio: 'inherit', detached: !isWindows, windowsHide: true });
const end = (code) => {
  try { isWindows ? spawnSync('taskkill', ['/T', '/F', '/PID', child.pid]) : process.kill(-child.pid, 'SIGKILL'); } catch {}
  process.exit(code);
};
child.on('error', () => process.exit(127)).on('exit', (code) => end(code ?? 1));
for (const event of ['disconnect', 'SIGINT', 'SIGTERM', 'SIGHUP']) process.on(event, () => end(1));
if (!process.connected) end(1);
setTimeout(() => end(124), seconds * 1000);`;

export interface ClientOutput {
  code: number | null;
  stdout: string;
  stderr: string;
}

export async function inEmptyFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'brain-model-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function runClient(command: string, args: string[], cwd: string, input: string): Promise<ClientOutput> {
  const inherited = Object.entries(process.env).filter(([name]) => !KEYS.test(name));
  // Hooks that an administrator enforces still fire, and ours must see that the session is our own.
  const env = { ...Object.fromEntries(inherited), BRAIN_MODEL_CALL: '1' };
  const seconds = Number(process.env.BRAIN_MODEL_DEADLINE) || DEADLINE_SECONDS;
  const watchdog = spawn(process.execPath, ['-e', WATCHDOG, '--', String(seconds), command, ...args], {
    cwd,
    env,
    stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
  });
  watchdog.stdin?.on('error', () => undefined).end(input);
  const read = (stream: NodeJS.ReadableStream | null): Promise<string> | string => (stream ? text(stream) : '');
  const [stdout, stderr, [code]] = await Promise.all([
    read(watchdog.stdout),
    read(watchdog.stderr),
    once(watchdog, 'exit'),
  ]);
  if (code === 127)
    throw new ModelError(
      'broken',
      `The command \`${command}\` was not found. Install it and log in, or choose another model.`,
    );
  if (code === 124)
    throw new ModelError('broken', `\`${command}\` gave no answer in ${seconds} seconds.`, { usage: null });
  return { code, stdout, stderr };
}

/** A client says only in words whether waiting will help. */
export function clientFailure(command: string, said: string): ModelError {
  const isBusy = /rate.?limit|overloaded|high demand|\b(?:429|529|503)\b/i.test(said);
  return new ModelError(
    isBusy ? 'busy' : 'broken',
    `\`${command}\` failed: ${said.trim().slice(-300) || 'it said nothing'}`,
  );
}

export function jsonLines<Line>(output: string): Line[] {
  return output.split('\n').flatMap((line) => {
    try {
      return line.startsWith('{') ? [JSON.parse(line)] : [];
    } catch {
      return [];
    }
  });
}
