import { expect, test } from 'vitest';
import { byTitle } from '../support/cli.ts';
import { projectWithModel } from '../support/with-model.ts';

const choice = (title) => `${title}\n\nWe do this because the other way kept failing in ${title.length} ways.`;
const toolOf = (text) => /\b(p?npm|bun)\b/.exec(text)?.[1];
const byTool = (first, second) => (toolOf(first) === toolOf(second) ? 'same' : 'replaces');

test.each([[[0, 1, 2]], [[2, 0, 1]]])(
  'npm, pnpm and npm again end the same way when read in the order %j (pitfalls 5 and 7)',
  async (order) => {
    const { repo, model, brain } = await projectWithModel();
    model.judge = byTool;
    const titles = ['Install packages with npm', 'Install packages with pnpm', 'Install packages with npm again'];
    for (const position of order) {
      repo.commit(choice(titles[position]), undefined, { date: `${2021 + position}-01-01T00:00:00Z` });
      await brain.build();
    }
    const [last, middle, first] = await brain.list('--all');
    expect([first, middle, last]).toMatchObject([
      {
        title: titles[0],
        status: 'superseded',
        supersededBy: middle.id,
        grounds: expect.stringContaining('a model judged'),
      },
      { title: titles[1], status: 'superseded', supersededBy: last.id },
      { title: titles[2], status: 'current', date: '2023-01-01T00:00:00Z' },
    ]);
    const calls = model.requests.length;
    await brain.build('--full');
    expect([await brain.list('--all'), model.requests.length]).toEqual([[last, middle, first], calls]);
  },
);

test('a paraphrase merges with both sources, a near miss stays, and a merge can be split (pitfalls 6 and 8)', async () => {
  const { repo, model, brain } = await projectWithModel();
  model.judge = (first, second) => (`${first}${second}`.includes('Redis') ? 'unrelated' : 'same');
  for (const title of ['Billing uses Postgres', 'Keep billing in Postgres', 'Billing uses Redis'])
    repo.commit(choice(title));
  await brain.build();
  const merged = byTitle(await brain.list())['Billing uses Postgres'];
  expect([(await brain.list('--status', 'current')).length, merged.sources.length]).toEqual([2, 2]);
  expect((await brain.json('review', '--all')).entries).toMatchObject([{ concern: 'merged' }]);
  await brain.json('review', 'reject', merged.id);
  await brain.build('--full');
  expect(await brain.list()).toHaveLength(3);
  await brain.json('review', 'undo', merged.id);
  expect(await brain.list()).toHaveLength(2);
});

test('a reverted replacement gives the old decision back', async () => {
  const { repo, model, brain } = await projectWithModel();
  model.judge = byTool;
  repo.commit(choice('Install packages with npm'));
  const sha = repo.commit(choice('Install packages with pnpm'));
  await brain.build();
  repo.git('revert', '--no-edit', sha);
  await brain.build();
  expect(byTitle(await brain.list())['Install packages with npm']).toMatchObject({ status: 'current' });
});

test('two undated docs that disagree are a conflict, until a person settles it (pitfall 5)', async () => {
  const { repo, model, brain } = await projectWithModel();
  model.judge = byTool;
  model.decide = (source) => [
    {
      source: source.id,
      title: `Install packages with ${toolOf(source.text)}`,
      why: '',
      quote: 'because it is quick',
      rejected: [],
      terms: [],
      importance: 4,
    },
  ];
  for (const tool of ['npm', 'bun'])
    repo.commit('Write', {
      [`docs/${tool}.md`]: `# Design\n\nWe use ${tool} to install packages, because it is quick.\n`,
    });
  await brain.build();
  const [bun, npm] = await brain.list();
  expect([bun, npm]).toMatchObject([
    { status: 'current', conflictsWith: [npm.id] },
    { status: 'current', conflictsWith: [bun.id] },
  ]);
  expect([(await brain.json('review')).entries.length, (await brain.json('pack')).items]).toEqual([1, []]);

  await brain.json('review', 'accept', npm.id);
  expect(await brain.list()).toMatchObject([{ id: npm.id, conflictsWith: [] }]);
  await brain.json('review', 'undo', npm.id);
  await brain.json('review', 'reject', bun.id);
  expect(await brain.list()).toMatchObject([{ conflictsWith: [] }, { conflictsWith: [] }]);
});

test("a model retires an agent's note, but only proposes to retire a person's", async () => {
  const { repo, model, brain } = await projectWithModel();
  model.judge = byTool;
  const stated = await brain.remember('Install packages with npm');
  const noted = await (await brain.mcp()).call('remember', { text: 'We install packages with npm' });
  repo.commit(choice('Install packages with bun'), undefined, { date: '2090-01-01T00:00:00Z' });
  await brain.build();
  expect(await brain.json('show', noted.id)).toMatchObject({
    status: 'superseded',
    grounds: expect.stringContaining('by model'),
  });
  const [entry] = (await brain.json('review')).entries;
  expect(entry).toMatchObject({ concern: 'proposal', item: { id: stated.id, status: 'current' } });

  await brain.json('review', 'reject', stated.id);
  expect((await brain.json('review')).entries).toEqual([]);
  await brain.json('review', 'undo', stated.id);
  expect((await brain.json('review', 'accept', stated.id)).item).toMatchObject({ supersededBy: entry.others[0].id });
});

test('a note saved with the model down is readable at once, and compared once later (pitfall 16)', async () => {
  const { repo, model, brain } = await projectWithModel();
  repo.commit('Start');
  model.intercept = () => ({ status: 401 });
  for (const tool of ['npm', 'bun'])
    await brain.json('show', (await brain.remember(`Install packages with ${tool}`)).id);
  expect(await brain.run('build')).toMatchObject({ code: 1 });
  expect((await brain.json('status')).model).toMatchObject({
    backlog: 2,
    problem: expect.stringContaining('ANTHROPIC_API_KEY'),
  });
  model.intercept = () => undefined;
  expect([(await brain.build()).modelCalls, (await brain.build()).modelCalls]).toEqual([1, 0]);
});
