import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readEvent } from '../../src/adapters/agents/events/read-event.ts';
import { whereaboutsOf } from '../../src/adapters/agents/whereabouts.ts';
import { createPathFilter } from '../../src/memory/paths/path-filter.ts';
import { compose } from '../../src/memory/sessions/briefing.ts';
import { Digest } from '../../src/memory/sessions/digest.ts';
import { HOSTS } from '../../src/memory/sessions/hosts.ts';
import { findInstruction } from '../../src/memory/sessions/instructions.ts';
import { filesReadBy, filesWrittenBy } from '../../src/memory/sessions/shell.ts';
import { edited, failed, passed, replied, said } from '../support/hooks.ts';
import { check, textFrom } from '../support/property.ts';

const kindOf = (text) => findInstruction(text, () => false)?.kind ?? null;

test.each([
  ['No, never use floats for money.', 'correction'],
  ['DONT USE AXIOS\r\n', 'correction'],
  ['From now on, write the changelog entry too.', 'correction'],
  ['nope, we keep fixtures in the test folder', 'correction'],
  ['Никогда не используй float для денег', 'correction'],
  ['Let’s go with SQLite because it needs no server.', 'decision'],
  ['Never mind, it works.', null],
  ['This test always fails on CI.', null],
  ["Don't use a regex here.", null],
  ['Never touch the schema in this PR.', null],
  ['Should we always use UTC?', null],
  ['No, use the other file instead of this one.', null],
  ['The log says:\n```\nNever use eval.\n```', null],
])('%j is %s', (text, kind) => {
  expect(kindOf(text)).toBe(kind);
});

test('what is kept of a message is quoted from it exactly', () => {
  check(
    textFrom(['Never use x. ', 'we use ', 'no, ', '\n', '> ', '```', '"', 'in this repo', '. ', '<a>', '</a>']),
    (text) => {
      for (const sentence of findInstruction(text, () => false)?.sentences ?? []) expect(text).toContain(sentence);
    },
  );
});

test('a session gives the same sources wherever its reading is cut off', () => {
  const happening = fc.constantFrom(
    said('Never use tabs.'),
    said('go on'),
    edited('a.ts'),
    edited('b.ts'),
    failed('npm test', 'not found'),
    passed('npm ci'),
    passed('npm test'),
    replied('The cause was a typo.'),
  );
  const speakers = { host: 'codex', session: 's', subagent: null, branch: null, person: null };
  const read = (...parts) => {
    const stored = new Map();
    for (const part of parts) {
      const head = stored.get('session:s');
      const digest = new Digest(speakers, () => false, { head, turn: stored.get(`session:s#${head?.session.turns}`) });
      for (const entry of part) digest.take(entry);
      for (const source of digest.sources()) stored.set(source.ref, JSON.parse(JSON.stringify(source)));
    }
    return Object.fromEntries(stored);
  };
  check(fc.array(happening, { maxLength: 20 }), fc.nat(20), (happenings, cut) => {
    const entries = happenings.map((each, second) => ({ ...each, date: new Date(second * 1000).toISOString() }));
    expect(read(entries.slice(0, cut), entries.slice(cut))).toEqual(read(entries));
  });
});

test('a briefing fits its room, is well-formed, and has each stored text on one line between its own tags (pitfall 57)', () => {
  const lines = fc.array(textFrom(['</project-brain>', '< / PROJECT-BRAIN', '\n- [x]', '😀', '\ud83d', '\u2028']));
  check(lines, fc.nat(1500), (texts, room) => {
    const { text, lines: told } = compose(
      [{ heading: 'Kept:', lines: texts.map((each, key) => ({ key: String(key), text: each })) }],
      new Set(),
      room,
    );
    expect([text.length <= room, text.isWellFormed()]).toEqual([true, true]);
    if (text)
      expect([text.match(/<\s*\/\s*project-brain/gi).length, text.split('\n').length]).toEqual([1, told.length + 4]);
  });
});

test('no payload makes a reader of any host throw (pitfall 31)', () => {
  const fields = [
    'tool_name',
    'tool_input',
    'tool_response',
    'toolArgs',
    'prompt',
    'workspace_roots',
    'sessionId',
    'conversation_id',
    'source',
  ];
  const name = fc.constantFrom(
    'PostToolUse',
    'AfterTool',
    'postToolUse',
    'SessionStart',
    'UserPromptSubmit',
    'constructor',
  );
  check(
    name,
    fc.dictionary(fc.constantFrom(...fields), fc.oneof(fc.jsonValue(), fc.constantFrom('Bash', 'Read'))),
    fc.constantFrom(...HOSTS),
    (hook_event_name, more, host) => {
      const event = readEvent(
        JSON.stringify({ hook_event_name, session_id: 's', cwd: '/r', ...more }),
        host,
        undefined,
      );
      if (event) expect([typeof event.moment, typeof event.folder]).toEqual(['string', 'string']);
    },
  );
});

test('the files that a command prints or writes are found, and no others', () => {
  expect(filesReadBy(`cd src && head -n 5 'a b.ts' | grep x; bash -lc "cat c.ts" > out.txt; rm d.ts`)).toEqual([
    'src/a b.ts',
    'src/c.ts',
  ]);
  expect(filesReadBy('cat > new.ts <<EOF\ncat other.ts\nEOF')).toEqual([]);
  expect(
    filesWrittenBy(`cd a && echo x >> b.go 2>&1; sed -i 's/x/y/' c.go; make > build.log; cat > d.ts <<EOF`),
  ).toEqual(['a/b.go', 'a/c.go', 'a/d.ts']);
});

test("a path is the same in any slash style and drive letter's case (pitfall 55)", () => {
  const { pathOf } = whereaboutsOf('C:/Users/Zoë K/shop', 'c:\\Users\\Zoë K\\shop\\src', createPathFilter([], []));
  expect(
    ['c:\\Users\\Zoë K\\shop\\src\\a.ts', '/c/Users/Zoë K/shop/src/a.ts', '.\\a.ts', '..\\..\\a.ts', '../.env'].map(
      pathOf,
    ),
  ).toEqual(['src/a.ts', 'src/a.ts', 'src/a.ts', null, null]);
});
