import { expect, test } from 'vitest';
import { createProject } from '../support/cli.ts';
import { PNPM, RETRY } from '../support/samples.ts';

async function expectFound(queriesByText) {
  const { call } = await createProject().brain.mcp();
  const ids = {};
  for (const text of Object.keys(queriesByText)) ids[text] = (await call('remember', { text })).id;
  for (const [text, queries] of Object.entries(queriesByText)) {
    for (const query of queries) expect((await call('recall', { query })).id, query.slice(0, 40)).toBe(ids[text]);
  }
  return call;
}

test('words inside unspaced scripts are found (pitfall 53)', () =>
  expectFound({
    我们决定使用retryLimit来控制缓存刷新: ['缓存', 'retryLimit'],
    認証にはトークンを採用しました: ['認証', 'トークン'],
    '결제는 비동기로 처리합니다': ['결제'],
    เราใช้ฐานข้อมูลเดียว: ['ฐานข้อมูล'],
  }));

test('no query is a syntax error (pitfall 54)', async () => {
  const call = await expectFound({
    'The parser is in src/a-b.ts': ['src/a-b.ts', `${'filler words '.repeat(1600)} parser`],
    'The core is C++': ['C++'],
    'The client is C#': ['C#'],
    "Don't bundle @scope/pkg": ['@scope/pkg', "don't bundle", 'NOT "bundle', '-bundle*'],
  });
  for (const query of ['"', 'NOT', '*', '(', '\0'])
    expect(await call('recall', { query })).toMatchObject({ isError: false, id: undefined });
});

test('no cut splits a character (pitfall 57)', async () => {
  const { call } = await createProject().brain.mcp();
  for (const lead of ['', 'x']) {
    const { id, text } = await call('remember', { text: `party${lead}${'🎉'.repeat(400)} \ud83d` });
    const answers = [text, (await call('recall', { query: `party${lead}` })).text];
    for (const depth of ['abstract', 'outline', 'full']) answers.push((await call('show', { id, depth })).text);
    for (const answer of answers) expect(answer.isWellFormed() && answer.includes('🎉')).toBe(true);
  }
});

test('reindex gives the same hits', async () => {
  const { repo, brain } = createProject();
  repo.commit(PNPM);
  repo.commit(RETRY);
  await brain.build();
  const before = await brain.recall('pnpm webhook retries');
  expect(await brain.json('reindex')).toEqual({ indexed: 4 });
  expect(before).toHaveLength(2);
  expect(await brain.recall('pnpm webhook retries')).toEqual(before);
});

test('finding nothing is a success that says what to do', async () => {
  const { code, stdout, stderr } = await createProject().brain.run('recall', 'anything');
  expect({ code, stdout }).toEqual({ code: 0, stdout: '' });
  expect(stderr).toContain('brain build');
});
