import { hash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitRecords } from '../../src/adapters/git/run.ts';
import { parseCommitMessage } from '../../src/memory/extraction/commit-message.ts';
import { deriveMemories } from '../../src/memory/merging/derive.ts';
import { commitSource } from '../../src/memory/sources/commit-source.ts';
import { check, textFrom } from '../support/property.ts';
import { PNPM, RETRY } from '../support/samples.ts';

const shaOf = (day) => hash('sha1', String(day));

function commit(text, day = 0) {
  const date = new Date(Date.UTC(2024, 0, 1 + day)).toISOString();
  const facts = {
    sha: shaOf(day),
    author: 'Ada',
    date,
    landed: date,
    paths: ['src/a.ts'],
    codeTerms: [],
    diffIncomplete: false,
  };
  return commitSource({ ...facts, text, message: parseCommitMessage(text) }, []);
}
const revertOf = (day) => `Revert change ${day}\n\nThis reverts commit ${shaOf(day)}.`;

test.each([
  'Cache the parser to avoid loading it twice',
  'fix: reset the cursor\n\nPreviously a second call silently skipped rows.',
  'Перейти на pnpm\n\nПотому что npm ломает ссылки между пакетами.',
  '改用队列\n\n因为直接调用会超时。',
  'Cache entfernen\n\nWeil er veraltete Daten liefert.',
])('%j is a decision', (text) => {
  expect(commit(text).finding?.reason).toBeTruthy();
});

test.each([
  'Add a login page',
  'Release 1.2.0\n\nBecause it is time.',
  'Update the parser\n\nSigned-off-by: Ada <ada@example.com>\nFixes #12',
  'Add export (#4)\n\n* add export\n\n* fix lint to avoid a warning',
  'Add export\n\nShould we cache this because it is slow?',
])('%j is none', (text) => {
  expect(commit(text).finding).toBeNull();
});

test('trailers and references are read apart from the body', () => {
  expect(parseCommitMessage('Fix it (#7)\n\nIt broke.\n\nCloses #3, #4\nReviewed-by: Bo')).toMatchObject({
    body: 'It broke.',
    pullRequest: 7,
    closes: [3, 4],
    trailers: [{ key: 'Reviewed-by', value: 'Bo' }],
  });
});

test('a partial revert supersedes nothing', () => {
  const memories = deriveMemories([
    commit(PNPM),
    commit(`Partially revert pnpm\n\nThis reverts commit ${shaOf(0)}.`, 1),
  ]);
  expect(memories[0].status).toBe('current');
});

test('the reason of any message is quoted from it', () => {
  const pieces = [
    '\n',
    '\n\n',
    'Use X ',
    'because it is slow. ',
    'instead of Y ',
    '* ',
    '<!--',
    '-->',
    'Fixes #1',
    'Revert "x"',
    '(#2)',
    'BREAKING CHANGE: ',
    '```',
  ];
  check(textFrom(pieces), (typed) => {
    const text = typed.trim();
    for (const { quote } of commit(text).finding?.evidence ?? []) expect(text).toContain(quote);
  });
});

test('any order of a history gives the same memories, and no source is in two', () => {
  const message = fc.oneof(
    fc.constantFrom(PNPM, RETRY, 'Tidy', `Port\n\n(cherry picked from commit ${shaOf(0)})`),
    fc.nat(7).map(revertOf),
  );
  const histories = fc.array(message, { maxLength: 8 }).map((texts) => texts.map(commit));
  const shuffled = histories.chain((sources) =>
    fc.tuple(fc.constant(sources), fc.shuffledSubarray(sources, { minLength: sources.length })),
  );
  const derived = (sources) => deriveMemories(sources).sort((a, b) => a.id.localeCompare(b.id));
  check(shuffled, ([sources, reordered]) => {
    expect(derived(reordered)).toEqual(derived(sources));
    const cited = derived(sources).flatMap((memory) => memory.sources);
    expect(new Set(cited).size).toBe(cited.length);
  });
});

test('a change stands after an even number of reverts in a row', () => {
  check(fc.nat(9), (reverts) => {
    const history = [commit(PNPM), ...Array.from({ length: reverts }, (_, day) => commit(revertOf(day), day + 1))];
    expect(deriveMemories(history)[0].status).toBe(reverts % 2 ? 'superseded' : 'current');
  });
});

test("git's output splits the same way wherever its chunks end", async () => {
  const property = fc.asyncProperty(
    fc.array(fc.stringMatching(/^[ab<]{1,12}$/)),
    fc.integer({ min: 1, max: 9 }),
    async (records, size) => {
      const bytes = Buffer.from(records.map((record) => `<|>${record}`).join(''));
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
        bytes.subarray(n * size, (n + 1) * size),
      );
      const found = [];
      for await (const some of splitRecords(chunks, Buffer.from('<|>'), 8)) found.push(...some.map(String));
      expect(found).toEqual(records.map((record) => record.slice(0, 8)));
    },
  );
  await fc.assert(property, { seed: 2027 });
});
