import { createHash } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { valueAt } from '../editing/draft.ts';
import { realPath } from '../editing/files.ts';
import { toml } from '../editing/toml.ts';
import { installedHooks } from '../parts/hooks.ts';
import { readSettings } from '../switches.ts';

export const APPROVAL_STEP = 'Start `codex` and approve them at "Hooks need review", or under /hooks.';

/** Codex hashes a definition with its defaults filled in and its keys sorted. */
function definitionHash(event: string, matcher: unknown, handler: unknown): string {
  const definition = { event_name: event, matcher, hooks: [{ async: false, ...(handler as object) }] };
  const keys = [...Object.keys(definition), ...definition.hooks.flatMap(Object.keys)].sort();
  return `sha256:${createHash('sha256').update(JSON.stringify(definition, keys)).digest('hex')}`;
}

/** Only reads: trust is the user's to give. */
export function trustObstacles(hooksFile: string, configFile: string): string[] {
  const settings = readSettings(hooksFile);
  const states = valueAt(readSettings(configFile, toml), ['hooks', 'state']);
  // Codex resolves links in CODEX_HOME, but not in its default folder.
  const source = process.env.CODEX_HOME ? join(realPath(dirname(hooksFile)), basename(hooksFile)) : hooksFile;
  const waiting = installedHooks(settings).filter(({ event, path }) => {
    const label = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    const [, , group, , position] = path;
    const state = valueAt(states, [`${source}:${label}:${group}:${position}`]);
    const hash = definitionHash(label, valueAt(settings, [...path.slice(0, 3), 'matcher']), valueAt(settings, path));
    return valueAt(state, ['trusted_hash']) !== hash || valueAt(state, ['enabled']) === false;
  });
  const events = waiting.map(({ event }) => event).join(', ');
  return events ? [`Codex skips these hooks, as they are not trusted or not enabled: ${events}. ${APPROVAL_STEP}`] : [];
}
