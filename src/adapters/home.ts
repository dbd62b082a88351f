import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { BrainError, messageOf } from '../memory/errors.ts';
import type { Store } from '../memory/ports.ts';
import { checkSettings, type SettingLayers, type Settings, settingsFromEnvironment } from '../memory/settings.ts';

export const PROJECT_SETTINGS = 'settings';

/** The folder that holds all data and settings. */
export function brainHome(): string {
  return resolve(process.env.BRAIN_HOME || envPaths('project-brain', { suffix: '' }).data);
}

function settingsFile(): string {
  return join(brainHome(), 'settings.json');
}

export function readUserSettings(): Partial<Settings> {
  const file = settingsFile();
  if (!existsSync(file)) return {};
  try {
    return checkSettings(JSON.parse(new TextDecoder().decode(readFileSync(file))), 'It');
  } catch (error) {
    throw new BrainError('failure', `Could not read ${file}: ${messageOf(error)} Fix or delete the file.`);
  }
}

export function writeUserSettings(settings: Partial<Settings>): void {
  mkdirSync(brainHome(), { recursive: true, mode: 0o700 });
  const draft = `${settingsFile()}.${process.pid}`;
  writeFileSync(draft, `${JSON.stringify(settings, null, 2)}\n`, { mode: 0o600, flush: true });
  renameSync(draft, settingsFile());
}

/** A project's settings are in its store, where a team's workers see them too. */
export async function readSettingLayers(store: Store | null): Promise<SettingLayers> {
  return {
    user: readUserSettings(),
    project: (await store?.state<Partial<Settings>>(PROJECT_SETTINGS)) ?? {},
    environment: settingsFromEnvironment(process.env),
  };
}
