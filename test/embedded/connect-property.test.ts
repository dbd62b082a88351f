import fc from 'fast-check';
import { expect, test } from 'vitest';
import { settingsOf } from '../../src/adapters/agents/settings/detect.ts';
import { draftOf } from '../../src/adapters/agents/settings/editing/draft.ts';
import { HOSTS } from '../../src/memory/sessions/hosts.ts';
import { check } from '../support/property.ts';

const LAUNCH = { node: '/bin/node', script: "/it's/brain.js", home: '/data "x"' };

const gap = fc.constantFrom('', ' ', '\n', '\n  ', '\n\n\t', ' // a, "b" } \n', '/* , ] */');
const spaced = (source) => fc.tuple(gap, source, gap).map((pieces) => pieces.join(''));
const enclosed = ([open, close], members) =>
  fc
    .tuple(members, fc.boolean(), gap)
    .map(([items, comma, end]) => open + items.join(',') + (comma && items.length > 0 ? ',' : '') + end + close);
const list = (item) => enclosed('[]', fc.array(spaced(item), { maxLength: 2 }));
const object = (shape) => {
  const members = Object.entries(shape).map(([key, value]) => spaced(value.map((source) => `"${key}": ${source}`)));
  return enclosed(
    '{}',
    fc.shuffledSubarray(members).chain((chosen) => fc.tuple(...chosen)),
  );
};
const string = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constant('http://x, /* y')).map(JSON.stringify);
const hooks = list(object({ matcher: string, hooks: list(object({ command: string })) }));

const jsonSettings = object({
  theme: string,
  hooks: object({ SessionStart: hooks, PreToolUse: hooks, SessionEnd: hooks }),
  permissions: object({ allow: list(string) }),
  mcpServers: object({ other: object({ command: string }) }),
}).map((text) => (text.includes('"hooks"') ? text.replace('{', '{"version": 1,') : text));

const tomlSettings = fc
  .shuffledSubarray([
    '',
    '',
    '# note',
    'a = """\n[mcp_servers.brain]\n"""',
    'b = [\n[1],\n]',
    '[mcp_servers.x]',
    '[[c]]',
  ])
  .map((lines) => lines.join('\n'))
  // The plan restores a blank file as a whole, which connect.test.ts covers.
  .filter((text) => text.trim() !== '');

test('connecting is safe to repeat, and disconnecting restores the text', () => {
  check(
    fc.constantFrom(...HOSTS),
    jsonSettings,
    tomlSettings,
    fc.constantFrom('\n', '\r\n'),
    (host, json, toml, eol) => {
      const parts = settingsOf(host).parts.filter(({ name }) => name !== 'skill');
      for (const file of new Set(parts.map((part) => part.file))) {
        const sharing = parts.filter((part) => part.file === file);
        const original = (file.endsWith('.toml') ? toml : json).replaceAll('\n', eol);
        const added = draftOf(original);
        for (const part of sharing) part.add(added, LAUNCH);
        for (const part of sharing) expect(part.inspect(added.text)).toMatchObject({ present: true, missing: [] });

        const draft = draftOf(added.text, added.found);
        for (const part of sharing) part.add(draft, LAUNCH);
        expect(draft.edits).toEqual([]);
        for (const part of sharing.toReversed()) part.remove(draft);
        expect(draft.text).toBe(original);
      }
    },
  );
});
