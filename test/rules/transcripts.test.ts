import {
  appendFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { readAgentNotes } from '../../src/adapters/agents/transcripts/auto-memory.ts';
import { endOf, startOf } from '../../src/adapters/agents/transcripts/cut.ts';
import { findTranscripts, transcriptRoots } from '../../src/adapters/agents/transcripts/find.ts';
import { readHead, readPart } from '../../src/adapters/agents/transcripts/read.ts';
import { check, textFrom } from '../support/property.ts';
import { writeTranscript } from '../support/transcripts.ts';

const FIXTURES = join(import.meta.dirname, '../fixtures/transcripts');
const HOSTS = ['claude-code', 'codex', 'gemini-cli'];
const SHOP = '/home/dev/shop';
const SESSION = { session: 'one', folder: SHOP, date: '2027-01-02T10:00:00.000Z' };
const RAISE = 'Raise the price to 12.50';
const CORRECTION = 'No, never use floats for money. We store prices as integer cents.';
const GEMINI_PARENT = '8dc21c32-c5ac-4863-b815-2fa09d3c19cb';

const scratch = () => mkdtempSync(join(process.env.TEST_SCRATCH, 'transcripts-'));
const fixture = (name) => join(FIXTURES, `${name}.jsonl`);
const said = (text) => ({ type: 'said', text });
const undated = (entries) => entries.map(({ date, ...happening }) => happening);
const only = (type, entries) => undated(entries).filter((entry) => entry.type === type);
const checkAsync = (...parts) => fc.assert(fc.asyncProperty(...parts), { seed: 2027, numRuns: 20 });

function save(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

async function readAll(file, mostBytes = Infinity) {
  const head = await readHead(file);
  const entries = [];
  for (let part = null; !part?.isAtEnd; ) {
    part = await readPart(file, head, JSON.parse(JSON.stringify(part?.cursor ?? null)), mostBytes);
    entries.push(...part.entries);
  }
  return entries;
}

/** What is read from these records, when they follow the start of a session. */
async function readRecords(host, records) {
  const file = writeTranscript(scratch(), host, SESSION, [{ type: 'replied', text: 'Ready.' }]);
  appendFileSync(file, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  return undated(await readAll(file, 1)).slice(1);
}

afterEach(() => vi.unstubAllEnvs());

describe.each([
  ['claude-code/headless', [RAISE, CORRECTION, 'Thanks. Anything left?'], ['price', 'tax', 'price'], 1],
  [
    'claude-code/interactive',
    [RAISE, 'Also, keep it exported.', CORRECTION, 'Now rewrite the whole module'],
    ['price'],
    0,
  ],
  ['claude-code/subagent', [], [], 0],
  ['claude-code/tasks', [], [], 0],
  ['codex/headless', [RAISE, CORRECTION, 'Thanks. Anything left?'], ['price', 'price'], 1],
  ['codex/interactive', [RAISE, CORRECTION, 'Now rewrite the whole module'], ['price'], 0],
  ['codex/subagent', [], [], 0],
  ['codex/plan', ['Add tax'], [], 0],
  ['gemini-cli/chats/headless', [RAISE, CORRECTION], ['price', 'tax', 'price'], 0],
  ['gemini-cli/chats/compressed', [RAISE, CORRECTION], ['price', 'price'], 1],
  ['copilot/headless', [RAISE, CORRECTION], ['price', 'tax'], 1],
])('the real transcript %s', (name, words, edits, compactions) => {
  const file = fixture(name);

  test("gives a person's words once, the edits that succeeded, and nothing that was injected", async () => {
    expect(await readHead(file)).toMatchObject({ host: name.split('/')[0], folder: SHOP });
    const entries = await readAll(file);
    expect(only('said', entries)).toEqual(words.map(said));
    expect(only('edited', entries).map(({ path }) => /src\/(\w+)\.ts$/.exec(path)[1])).toEqual(edits);
    expect(only('compacted', entries)).toHaveLength(compactions);
    expect(JSON.stringify(entries)).not.toMatch(/MK_|vendor text|Got it/);
    for (const { date } of entries) expect(date).toMatch(/^2027-01/);
  });

  test('reads the same however it grows and is split, with no text in the cursor', async () => {
    const [head, whole, bytes] = [await readHead(file), await readAll(file), readFileSync(file)];
    expect(await readAll(file, 0)).toEqual(whole);
    const growing = join(scratch(), 'growing.jsonl');
    await checkAsync(fc.array(fc.nat(bytes.length), { maxLength: 6 }), fc.nat(9000), async (sizes, mostBytes) => {
      const entries = [];
      let part = null;
      for (const size of [...sizes.sort((a, b) => a - b), bytes.length]) {
        writeFileSync(growing, bytes.subarray(0, size));
        do {
          part = await readPart(growing, head, JSON.parse(JSON.stringify(part?.cursor ?? null)), mostBytes);
          entries.push(...part.entries);
          const known = /"(?:[\da-f]{12}|offset|memo|time|tables|calls|seen|held|tasks|closed)"/g;
          expect(JSON.stringify(part.cursor).replace(known, '')).not.toContain('"');
        } while (!part.isAtEnd);
      }
      expect(entries).toEqual(whole);
    });
  });

  test('reads the same with a BOM, CRLF, broken lines and unknown records', async () => {
    const copy = scratch();
    cpSync(FIXTURES, copy, { recursive: true });
    const noise = '\r\n{"type":"novel","text":"Hello"}\r\n{"type":"user","mess\r\nnull\r\n[1]\r\n\0\0\r\n\r\n';
    const marred = save(join(copy, `${name}.jsonl`), `\ufeff${readFileSync(file, 'utf8').replaceAll('\n', noise)}`);
    expect(await readAll(marred)).toEqual(await readAll(file));
  });

  test('survives a field of any type', async () => {
    const [head, text] = [await readHead(file), readFileSync(file, 'utf8')];
    const marred = join(scratch(), 'marred.jsonl');
    await checkAsync(fc.integer({ min: 5, max: 40 }), fc.jsonValue({ maxDepth: 2 }), async (every, junk) => {
      let count = 0;
      const mar = (line) => JSON.stringify(JSON.parse(line, (_, value) => (++count % every ? value : junk)));
      writeFileSync(marred, text.replace(/.+/g, mar));
      expect((await readPart(marred, head, null, Infinity)).isAtEnd).toBe(true);
    });
  });
});

describe('heads', () => {
  test.each([
    ['claude-code/subagent', '11111111-1111-4111-8111-111111111111', 'ada29910e89646acd'],
    ['codex/subagent', '01a2d78b-c6a7-73a2-9834-e0c70556efec', '01a2d78b-e3e4-75d3-b981-951985a76177'],
  ])("%s belongs to its parent's session", async (name, session, subagent) => {
    expect(await readHead(fixture(name))).toMatchObject({ session, subagent, branch: 'feat/prices' });
  });

  test("a Gemini subagent's parent is its folder, and its prompt is no person's", async () => {
    const file = fixture(`gemini-cli/chats/${GEMINI_PARENT}/subagent`);
    expect(await readHead(file)).toMatchObject({ session: GEMINI_PARENT, subagent: expect.any(String), folder: SHOP });
    expect(undated(await readAll(file))).toEqual([{ type: 'replied', text: 'Review: fine.' }]);
  });

  test("without its marker, Gemini's folder comes from the list of projects", async () => {
    const home = scratch();
    const file = writeTranscript(home, 'gemini-cli', SESSION, [said(RAISE)]);
    rmSync(join(file, '../../.project_root'));
    expect(await readHead(file)).toBeNull();
    save(join(home, '.gemini/projects.json'), JSON.stringify({ projects: { '/other': 'other', [SHOP]: 'shop' } }));
    expect(await readHead(file)).toMatchObject({ folder: SHOP });
  });

  test('there is none for another file, a missing one, or a session in which nothing has happened', async () => {
    const home = scratch();
    const others = ['', '{"type":"user"}\n', 'x\n'.repeat(1e5)].map((text, index) =>
      save(join(home, `${index}`), text),
    );
    const empty = HOSTS.map((host) => writeTranscript(home, host, SESSION, []));
    for (const file of [...others, ...empty, home, join(home, 'gone')]) expect(await readHead(file)).toBeNull();
  });
});

describe('commands and plans', () => {
  test.each(['claude-code/tasks', 'codex/plan', 'copilot/headless'])('%s has a failure', async (name) => {
    const failures = only('ran', await readAll(fixture(name))).filter(({ failed }) => failed);
    expect(failures).toEqual([{ type: 'ran', command: 'echo broken; exit 3', output: 'broken', failed: true }]);
  });

  test("Claude's task tools give the whole open list each time", async () => {
    const lists = only('planned', await readAll(fixture('claude-code/tasks'))).map(({ open }) => open);
    expect(lists).toEqual([['Add tax'], ['Add tax', 'Write tests'], ['Write tests'], ['Write tax tests']]);
  });

  test("Codex's plan is found in its script, and its reads in the folder of the command", async () => {
    const entries = await readAll(fixture('codex/plan'));
    expect(only('planned', entries)).toEqual([{ type: 'planned', open: ['Write tests'] }]);
    expect(only('read', entries).map(({ path }) => path)).toEqual([`${SHOP}/src/price.ts`, `${SHOP}/src/price.ts`]);
  });
});

describe('words in other places', () => {
  test('Claude Code', async () => {
    const user = (content, more) => ({ type: 'user', message: { content }, ...more });
    const call = (id, name, input) => ({
      type: 'assistant',
      message: { content: [{ type: 'tool_use', id, name, input }] },
    });
    const result = (id, content, isError) => [{ type: 'tool_result', tool_use_id: id, content, is_error: isError }];
    const questions = ['A?', 'B?'].map((question) => ({ question, options: [{ label: 'Yes' }] }));
    const records = [
      user('<system-reminder>MK_</system-reminder>From an older version', { uuid: 'u' }),
      user('From an older version', { uuid: 'u' }),
      user('[Request interrupted by user]'),
      user('<bash-input>ls</bash-input>'),
      user('MK_', { isSidechain: true }),
      user('MK_', { promptSource: 'sdk', origin: { kind: 'task-notification' } }),
      { type: 'attachment', attachment: { type: 'queued_command', commandMode: 'task-notification', prompt: 'MK_' } },
      call('1', 'Bash', { command: 'yarn' }),
      user(result('1', "The user doesn't want to proceed with this tool use. So, the user said:\nUse npm", true)),
      call('2', 'Bash', { command: 'make' }),
      user(result('2', 'PreToolUse:Bash hook error: MK_', true)),
      call('3', 'AskUserQuestion', { questions }),
      user(result('3', 'Answered.'), { toolUseResult: { answers: { 'A?': 'Yes', 'B?': 'Only in cents' } } }),
    ];
    expect(await readRecords('claude-code', records)).toEqual(
      ['From an older version', 'Use npm', 'Only in cents'].map(said),
    );
  });

  test('Codex', async () => {
    const message = '# Context from my IDE setup:\n\n## Open tabs:\n- MK_\n\n## My request for Codex:\nUse npm';
    const payloads = [
      { type: 'user_message', message },
      { type: 'item_completed', item: { type: 'HookPrompt', content: [{ text: 'MK_' }] } },
      { type: 'item_completed', item: { type: 'FileChange', changes: { '/a': {} }, status: 'failed' } },
      { type: 'item_completed', item: { type: 'CommandExecution', command: ['make'], status: 'declined' } },
    ];
    const records = payloads.map((payload) => ({ type: 'event_msg', payload }));
    expect(await readRecords('codex', records)).toEqual([said('Use npm')]);
  });

  test('Gemini CLI', async () => {
    const user = (content, displayContent) => [{ type: 'user', content, displayContent }, { $set: {} }];
    const hint = 'User steering update:\n<user_input>\nUse npm\n</user_input>\nInternal instruction: MK_';
    const records = [
      user([{ text: hint }, { functionResponse: {} }]),
      user([{ text: 'See @a.ts' }, { text: '\n--- Content from referenced files ---' }, { text: 'MK_' }]),
      user([{ text: 'MK_ floats' }], [{ text: '/fix floats' }]),
      user([{ text: 'Please continue.' }]),
      user([{ text: 'Again' }]),
      [{ type: 'user', content: [{ text: 'Again' }] }, { $patch: { removeIds: ['a'] } }],
      user([{ text: 'Again' }]),
    ];
    expect(await readRecords('gemini-cli', records.flat())).toEqual(
      ['Use npm', 'See @a.ts', 'Again', 'Again'].map(said),
    );
  });
});

describe.each(HOSTS)('a written transcript of %s', (host) => {
  test('gives back what happened, and after an append only what is new', async () => {
    const happenings = [
      said(RAISE),
      { type: 'ran', command: 'npm test', output: 'One failed', failed: true },
      { type: 'edited', path: `${SHOP}/a.ts` },
      { type: 'ran', command: 'npm test', output: '', failed: false },
      { type: 'planned', open: ['Add tax'] },
      { type: 'compacted' },
      { type: 'replied', text: 'Done.' },
    ];
    const home = scratch();
    const file = writeTranscript(home, host, SESSION, happenings);
    const head = await readHead(file);
    expect(head).toMatchObject({ host, session: 'one', subagent: null, folder: SHOP });
    const { entries, cursor } = await readPart(file, head, null, Infinity);
    expect(entries).toEqual(happenings.map((one, index) => ({ ...one, date: `2027-01-02T10:00:0${index}.000Z` })));

    const later = [{ type: 'read', path: `${SHOP}/a.ts` }, said(CORRECTION)];
    expect(writeTranscript(home, host, { ...SESSION, date: '2027-01-05' }, later)).toBe(file);
    writeFileSync(file, readFileSync(file).fill('x', 0, cursor.offset));
    const added = (await readPart(file, head, cursor, Infinity)).entries;
    expect(undated(added).filter(({ type }) => type !== 'ran')).toEqual(later);
  });

  test('is read from its start when it has shrunk, and has nothing more when it is gone', async () => {
    const home = scratch();
    const file = writeTranscript(home, host, SESSION, [said(RAISE), said(CORRECTION)]);
    const head = await readHead(file);
    const { cursor } = await readPart(file, head, null, Infinity);
    rmSync(file);
    expect(await readPart(file, head, cursor, 1)).toEqual({ entries: [], cursor, isAtEnd: true });
    writeTranscript(home, host, SESSION, [said('Anew')]);
    expect(undated((await readPart(file, head, cursor, Infinity)).entries)).toEqual([said('Anew')]);
  });

  test('loses our briefings and lone surrogates', async () => {
    const briefing = '<project-brain at="start">\nUse cents.\n</project-brain>';
    const file = writeTranscript(scratch(), host, SESSION, [
      said(briefing),
      said(`${briefing} What is \`<project-brain>\`? \ud83d`),
      { type: 'ran', command: 'cat log', output: `Log ${briefing.slice(0, -9)}`, failed: false },
    ]);
    expect(undated(await readAll(file))).toEqual([
      said('What is `<project-brain>`? \ufffd'),
      { type: 'ran', command: 'cat log', output: 'Log', failed: false },
    ]);
  });
});

describe('sizes', () => {
  test('a 16 MB line is cut to size, and a far longer one is passed over', async () => {
    const file = writeTranscript(scratch(), 'claude-code', SESSION, [
      said('A pasted line\n'.repeat(1_100_000)),
      { type: 'ran', command: 'make', output: `${'Building\n'.repeat(1000)}It broke`, failed: true },
      { type: 'replied', text: 'x '.repeat(17_000_000) },
      said(CORRECTION),
    ]);
    const [pasted, ran, ...rest] = undated(await readAll(file, 1_000_000));
    expect(pasted.text).toBe('A pasted line\n'.repeat(1428).trim());
    expect(ran.output).toBe(`${'Building\n'.repeat(221)}It broke`);
    expect(rest).toEqual([said(CORRECTION)]);
  }, 30_000);

  test('a long run of combining marks does not stall the reading', async () => {
    const file = writeTranscript(scratch(), 'codex', SESSION, [said(`x${'\u0316\u0301'.repeat(200_000)} y`)]);
    expect((await readAll(file))[0].text).toMatch(/^x\p{M}{30} y$/u);
  });

  test('the cursor stays small when calls are never answered', async () => {
    const file = writeTranscript(scratch(), 'claude-code', SESSION, Array(2000).fill({ type: 'read', path: 'a' }));
    const head = await readHead(file);
    writeFileSync(file, readFileSync(file, 'utf8').replace(/.*tool_result.*\n/g, ''));
    expect(JSON.stringify((await readPart(file, head, null, Infinity)).cursor).length).toBeLessThan(5000);
  });

  test('a cut keeps whole words, and all of a private span or key or none of it', () => {
    const spans = [
      '<private>hush\nhush hush</private>',
      '-----BEGIN PRIVATE KEY-----\nhush\nhush\n-----END PRIVATE KEY-----',
    ];
    const hushes = (text) => spans.reduce((rest, span) => rest.replaceAll(span, ''), text).includes('hush');
    check(textFrom([...spans, ' ', '\n', 'sk-12345678', '😀']), fc.nat(200), (text, limit) => {
      const [start, end] = [startOf(text, limit), endOf(text, limit)];
      const words = new Set(['', ...text.split(/[\s。、，]/)]);
      expect(text.startsWith(start) && text.endsWith(end)).toBe(true);
      for (const kept of [start, end]) {
        expect(kept.length).toBeLessThanOrEqual(limit);
        expect(kept.isWellFormed() && !hushes(kept)).toBe(true);
        expect(kept.split(/[\s。、，]/).filter((word) => !words.has(word))).toEqual([]);
      }
    });
    expect(endOf('Log <private>never\nclosed\nagain', 10)).toBe('');
  });
});

describe('finding', () => {
  test("the roots follow each host's variable", () => {
    vi.stubEnv('COPILOT_HOME', '');
    expect(transcriptRoots()).toContain(join(homedir(), '.claude', 'projects'));
    const elsewhere = scratch();
    for (const name of ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'GEMINI_CLI_HOME', 'COPILOT_HOME'])
      vi.stubEnv(name, elsewhere);
    const folders = ['projects', 'sessions', 'archived_sessions', '.gemini/tmp', 'session-state'];
    expect(transcriptRoots()).toEqual(folders.map((folder) => join(elsewhere, folder)));
  });

  test('each file is found once, past missing roots, circles and dead links', async () => {
    const root = scratch();
    const files = ['a.jsonl', 'a/subagents/b.jsonl', 'a/b.meta.json'].map((name) => save(join(root, name), '{}'));
    symlinkSync(root, join(root, 'circle'));
    symlinkSync(join(root, 'gone'), join(root, 'dead.jsonl'));
    expect(await findTranscripts([join(root, 'gone'), root, join(root, 'a')])).toEqual(
      files.slice(0, 2).map((file) => ({ file, size: 2, modified: expect.any(Number) })),
    );
  });
});

test("auto memory gives this repository's facts, however they were saved", async () => {
  vi.stubEnv('CLAUDE_CONFIG_DIR', scratch());
  const notes = {
    'MEMORY.md': '- [Cents](a.md) — money',
    'a.md':
      '---\nname: cents\ndescription: Money: in cents\nmetadata:\n  node_type: memory\n  type: feedback\n---\n\nUse cents.\n',
    'b.md': '\ufeff---\r\nname: Tax\r\ntype: "project"\r\n---\r\n# Rates\r\nTax is 20%.\r\n',
    'c.md': '---\ndescription: Only this\nmetadata: { type: user }\n---\n',
    'd.md': '<project-brain>Ours</project-brain>',
    'more/debugging.md': 'Clear the cache.',
  };
  const memory = join(process.env.CLAUDE_CONFIG_DIR, 'projects/-home-dev-my-shop-v2/memory');
  for (const [name, text] of Object.entries(notes)) save(join(memory, name), text);
  expect((await readAgentNotes('/home/dev/my_shop.v2/')).map(({ title, text, type }) => [title, text, type])).toEqual([
    ['Money: in cents', 'Use cents.', 'feedback'],
    ['Tax', '# Rates\nTax is 20%.', 'project'],
    ['Only this', 'Only this', 'user'],
    ['debugging', 'Clear the cache.', null],
  ]);
  expect(await readAgentNotes('/home/dev/my_shop')).toEqual([]);
});
