import { expect, test } from 'vitest';
import { createProject } from '../support/cli.ts';
import { PNPM } from '../support/samples.ts';

test('remember needs no build, and stores the same text once', async () => {
  const { brain } = createProject();
  const first = await brain.remember(
    'Amounts are in cents',
    '--kind',
    'Lesson',
    '--at',
    'src/billing.ts::total',
    '--tag',
    'Money',
  );
  expect(first).toMatchObject({
    created: true,
    kind: 'lesson',
    origin: 'person',
    scope: 'project',
    tags: ['money'],
    anchors: [{ path: 'src/billing.ts', symbol: 'total' }],
  });
  expect(await brain.remember('Amounts  are in cents ', '--at', 'src/billing.ts::total')).toMatchObject({
    id: first.id,
    created: false,
  });
  expect(await brain.list('--tag', 'money')).toHaveLength(1);
  expect(await brain.recall('cents')).toMatchObject([{ id: first.id }]);
  expect(await brain.json('show', first.id.slice(0, 6))).toMatchObject({ id: first.id });
});

test('a query worded like the oldest choice gives the newest first (pitfall 5)', async () => {
  const { brain } = createProject();
  const ids = [];
  for (const text of ['Install packages with npm', 'pnpm is our tool now', 'We moved on to bun'])
    ids.push((await brain.remember(text)).id);
  await brain.json('supersede', ids[0], '--by', ids[1]);
  await brain.json('supersede', ids[1], '--by', ids[2]);
  expect(await brain.recall('install packages with npm')).toMatchObject([
    { id: ids[2], status: 'current' },
    { id: ids[1], status: 'superseded' },
    { id: ids[0], status: 'superseded' },
  ]);
  expect(await brain.run('supersede', ids[2], '--by', ids[0])).toMatchObject({ code: 3 });
  const revived = await brain.remember('Install packages with npm');
  expect(revived).toMatchObject({ created: true, status: 'current' });
  expect(revived.id).not.toBe(ids[0]);
});

test('similar facts neither merge nor retire each other (pitfalls 6 and 8)', async () => {
  const { brain } = createProject();
  const { call } = await brain.mcp();
  const texts = [
    ...[
      'Billing uses Postgres',
      'Billing uses Redis for rate limits',
      'Retry 3 times',
      'Retry 5 times',
      'Do not retry 5 times',
    ],
    ...['我们使用缓存', '我们不使用缓存', 'Мы используем кэш', 'Мы не используем кэш'],
  ];
  for (const text of texts) await call('remember', { text });
  expect(await brain.list('--status', 'current')).toHaveLength(texts.length);
});

test('a retirement names its cause, survives a rebuild and can be undone', async () => {
  const { repo, brain } = createProject();
  repo.commit(PNPM);
  await brain.build();
  const [old] = await brain.list();
  const { id } = await brain.remember('We use bun');
  await brain.json('supersede', old.id, '--by', id, '--note', 'faster installs');
  await brain.build('--full');
  expect(await brain.json('show', old.id)).toMatchObject({
    status: 'superseded',
    supersededBy: id,
    grounds: expect.stringContaining('faster installs'),
  });
  expect((await brain.json('restore', old.id)).item).toMatchObject({ status: 'current', supersededBy: null });
});

test('with no query, recall gives kept memories and open threads', async () => {
  const { brain } = createProject();
  const fact = await brain.remember('Staging is shared');
  const correction = await brain.remember('Never force-push', '--kind', 'correction');
  const thread = await brain.remember('Remove the flag', '--kind', 'followup');
  expect((await brain.recall()).map(({ id }) => id)).toEqual([correction.id, fact.id, thread.id]);
  await brain.json('close', thread.id);
  expect(await brain.recall()).toHaveLength(2);
  expect(await brain.list('--all')).toHaveLength(3);
  expect(await brain.run('close', fact.id)).toMatchObject({ code: 2 });
});

test('show goes deeper rung by rung, down to the raw source', async () => {
  const { repo, brain } = createProject();
  const sha = repo.commit(`${PNPM}\n\nTested on the wombat runner.`);
  await brain.build();
  const [{ id }] = await brain.list();
  const rungs = [];
  for (const depth of ['abstract', 'outline', 'full', 'trace'])
    rungs.push((await brain.run('show', id, '--depth', depth)).stdout);
  expect(rungs.map((text) => text.length)).toEqual(rungs.map((text) => text.length).sort((a, b) => a - b));
  expect(rungs[1]).toContain(sha);
  expect(rungs.map((text) => text.includes('wombat'))).toEqual([false, false, false, true]);
});

test('context stays within its budget, and is silent on an unrelated task', async () => {
  const { brain } = createProject();
  const { call } = await brain.mcp();
  for (let n = 0; n < 10; n++)
    await call('remember', { text: `Webhook sender rule ${n}: sign each payload before a retry` });
  const { stdout } = await brain.run('context', 'add retry to the webhook sender', '--budget', '150');
  expect(stdout).toContain('Webhook sender rule');
  expect(stdout.length).toBeLessThanOrEqual(150 * 3);
  expect(await brain.json('context', 'restyle the login page')).toMatchObject({ hits: [], answered: false });
});

test.each(
  [
    [['remember', ' '], 2, 'nothing to remember'],
    [['remember', 'x', '--kind', 'rumour'], 2, 'kind'],
    [['remember', 'x', '--at', '../elsewhere'], 2, 'is not a path in'],
    [['remember', 'x'.repeat(100_001)], 2, '100000'],
    [['recall', 'x', '--limit', '0'], 2, 'whole number'],
    [['show', 'abcdef'], 1, 'has nothing called'],
    [['forget', 'abcdef'], 1, 'has nothing called'],
    [['config', 'set', 'colour', 'red'], 2, 'no setting'],
    [['recall', '-C', 'missing'], 2, 'not a folder'],
    [['frobnicate'], 2, 'unknown command'],
  ].map(([args, code, message]) => ({ args, code, message })),
)('$args.0 says "$message"', async ({ args, code, message }) => {
  expect(await createProject().brain.run(...args)).toEqual({
    code,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test('a variable overrides a setting of the project, which overrides a global one', async () => {
  const { brain } = createProject();
  const branch = async (cli) => (await cli.json('config', 'get', 'defaultBranch')).settings[0];
  await brain.json('config', 'set', '--global', 'default-branch', 'one');
  expect(await branch(brain)).toMatchObject({ value: 'one', from: 'user' });
  await brain.json('config', 'set', 'defaultBranch', 'two');
  expect(await branch(brain)).toMatchObject({ value: 'two', from: 'project' });
  expect(await branch(brain.with({ BRAIN_DEFAULT_BRANCH: 'three' }))).toMatchObject({ value: 'three' });
  await brain.json('config', 'unset', 'defaultBranch');
  expect(await branch(brain)).toMatchObject({ value: 'one' });
});
