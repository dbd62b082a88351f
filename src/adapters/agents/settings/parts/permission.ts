import { appendValue, json, listAt, removeValue } from '../editing/json.ts';
import type { Part } from '../host.ts';
import { installedHooks } from './hooks.ts';
import { SERVER_NAME } from './server.ts';

const PATH = ['permissions', 'allow'];
export const SERVER_RULE = `mcp__${SERVER_NAME}`;

const positionIn = (text: string): number => listAt(json.parse(text), PATH).indexOf(SERVER_RULE);

/** Claude Code's leave to call our tools. It comes before the hooks, by which it tells whose the rule is. */
export function permissionPart(file: string): Part {
  return {
    name: 'permission',
    file,

    add(draft) {
      if (positionIn(draft.text) < 0) appendValue(draft, PATH, SERVER_RULE);
      const isFirstTime = installedHooks(json.parse(draft.text)).length === 0;
      if (isFirstTime) draft.found[SERVER_RULE] ??= draft.edits.length > 0 ? 'ours' : 'theirs';
    },

    remove(draft) {
      const position = positionIn(draft.text);
      // With no receipt, it is ours if our hooks have just been removed from beside it.
      const owner = draft.found[SERVER_RULE] ?? (draft.edits.length > 0 ? 'ours' : 'theirs');
      if (position >= 0 && owner === 'ours') removeValue(draft, [...PATH, position]);
    },

    inspect: (text) => ({ present: positionIn(text) >= 0, missing: [], launches: [] }),
  };
}
