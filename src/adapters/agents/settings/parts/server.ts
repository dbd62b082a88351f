import { BrainError } from '../../../../memory/errors.ts';
import { type Format, valueAt } from '../editing/draft.ts';
import { json, listAt } from '../editing/json.ts';
import type { Part } from '../host.ts';
import { serverArguments } from '../launch.ts';

export const SERVER_NAME = 'brain';

function wordsOf(entry: unknown): string[] {
  return [valueAt(entry, ['command']), ...listAt(entry, ['args'])].map(String);
}

/** One that was added by hand, as `brain mcp`, counts too. */
function isOurs(entry: unknown): boolean {
  const words = wordsOf(entry);
  return words.includes('mcp') && words.some((word) => /(?:^|[\\/])(?:project-)?brain(?:\.js|\.cmd|@.+)?$/.test(word));
}

/** The `options` are defaults: a value that the user has changed stays. */
export function serverPart(
  file: string,
  options: Record<string, unknown>,
  format: Format = json,
  table = 'mcpServers',
): Part {
  const path = [table, SERVER_NAME];
  const entryIn = (text: string): unknown => valueAt(format.parse(text), path);
  return {
    name: 'MCP server',
    file,

    add(draft, launch) {
      const entry = entryIn(draft.text);
      if (entry !== undefined && !isOurs(entry)) {
        throw new BrainError('conflict', `another MCP server is named "${SERVER_NAME}"`);
      }
      const unset = Object.entries(options).filter(([key]) => valueAt(entry, [key]) === undefined);
      format.assign(draft, path, { command: launch.node, args: serverArguments(launch), ...Object.fromEntries(unset) });
    },

    remove(draft) {
      if (isOurs(entryIn(draft.text))) format.remove(draft, path);
    },

    inspect(text) {
      const entry = entryIn(text);
      const [node, script, , flag, home] = wordsOf(entry);
      const launches = isOurs(entry) && node && script && flag === '--home' && home ? [{ node, script, home }] : [];
      return { present: launches.length > 0, missing: [], launches };
    },
  };
}
