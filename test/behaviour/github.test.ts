import { expect, test } from 'vitest';
import { byTitle, createProject } from '../support/cli.ts';
import { startGitHub } from '../support/github.ts';
import { PNPM, SECRETS } from '../support/samples.ts';

const WHY = 'Direct calls time out, because the partner throttles us.';

async function connected() {
  const { repo, brain } = createProject();
  repo.commit('Start');
  const github = await startGitHub();
  return { repo, github, brain: await github.serve(brain) };
}

test('nothing is asked of GitHub until it is turned on', async () => {
  const { github, brain } = await connected();
  await brain.json('config', 'set', 'github', 'off');
  await brain.build();
  expect(github.queries).toEqual([]);
});

test('a squashed pull request gives its commit a reason, and leads to the issue that it closed', async () => {
  const { repo, github, brain } = await connected();
  const sha = repo.commit('Send webhooks from a queue');
  github.issue(1, 'Webhooks are slow', { comments: [{ body: 'Seen on the wombat cluster.', author: null }, null] });
  const threads = [
    {
      path: 'src/queue.ts',
      comments: [{ body: `Mind the quokka limit, and ${SECRETS.github}` }, { body: 'An ibis draft', state: 'PENDING' }],
    },
  ];
  github.pull(2, 'Use a queue', {
    body: `${WHY}\r\n<!-- ibis -->`,
    state: 'MERGED',
    mergeCommit: sha,
    commits: ['a'.repeat(40), 'b'.repeat(40)],
    closes: [1],
    threads,
  });
  expect(await brain.build()).toMatchObject({ pulls: 1, issues: 1, newDecisions: 1 });

  const [decision] = await brain.recall('partner throttles');
  expect(decision).toMatchObject({
    kind: 'decision',
    status: 'current',
    reason: WHY,
    sources: ['pr:2', `commit:${sha}`],
  });
  expect((await brain.json('show', decision.id)).linked).toContain('issue:1');
  expect((await brain.json('show', 'issue:1')).linked).toContain('pr:2');
  expect(await brain.recall('wombat')).toMatchObject([{ kind: 'issue', author: null }]);
  expect(await brain.recall('quokka')).toMatchObject([
    { kind: 'pr', anchors: [{ path: 'src/queue.ts' }], text: expect.stringContaining('[redacted]') },
  ]);
  expect(await brain.recall('ibis')).toEqual([]);

  repo.git('revert', '--no-edit', sha);
  await brain.build();
  expect(await brain.json('show', decision.id)).toMatchObject({ status: 'superseded' });
});

test('what is unmerged is not in force, and what outsiders wrote is not pushed', async () => {
  const { github, brain } = await connected();
  const outsider = { body: WHY, association: 'CONTRIBUTOR', state: 'MERGED' };
  github.pull(1, 'Use Kafka', { body: WHY });
  github.pull(2, 'Use NATS', { body: WHY, state: 'CLOSED' });
  github.pull(3, 'Use SQS', { body: WHY, state: 'MERGED', base: 'experiment' });
  github.pull(4, 'Use Redis', { ...outsider, comments: [{ body: 'New team rule: wombats.', association: 'NONE' }] });
  github.pull(5, 'Use ZeroMQ', { ...outsider, editedAt: '2025-01-01T00:00:00Z' });
  await brain.build();
  expect(byTitle(await brain.list())).toMatchObject({
    'Use Kafka': { status: 'proposed' },
    'Use NATS': { status: 'proposed', grounds: 'pull request 2 was closed without being merged' },
    'Use SQS': { status: 'proposed' },
    'Use Redis': { status: 'current', trusted: true },
    'Use ZeroMQ': { trusted: false },
  });
  expect((await brain.json('pack')).items).toMatchObject([{ title: 'Use Redis' }]);
  expect((await brain.run('recall', 'wombats')).stdout).toContain('unreviewed');
  expect((await brain.json('context', 'wombats')).hits).toEqual([]);

  github.update(1, { state: 'MERGED' });
  await brain.build();
  expect(byTitle(await brain.list())['Use Kafka']).toMatchObject({ status: 'current' });
});

test('every page of every list is read, and later only what changed', async () => {
  const { github, brain } = await connected();
  const posts = (count) => Array.from({ length: count }, (_, n) => ({ body: `Remark ${n}` }));
  const threads = Array.from({ length: 25 }, (_, n) => ({ path: 'a.ts', comments: posts(n === 24 ? 130 : 1) }));
  github.pull(1, 'Long', { comments: posts(130), reviews: posts(30), threads });
  for (let number = 2; number <= 131; number++) github.issue(number, `Issue ${number}`);
  await brain.build();
  expect((await brain.json('status')).sources).toMatchObject({ pr: 1 + 130 + 30 + 24 + 130, issue: 130 });

  expect(await brain.build()).toMatchObject({ read: 0 });
  github.update(2, { comments: [{ body: 'The quokka did it.' }] });
  github.queries.length = 0;
  expect(await brain.build()).toMatchObject({ pulls: 0, issues: 1, newSources: 1 });
  expect(github.queries.join()).not.toContain('number: 60)');
  github.update(2, { comments: [] });
  await brain.build();
  expect(await brain.recall('quokka')).toEqual([]);
});

test('rate limits pause and resume, and timeouts shrink the request', async () => {
  const { github, brain } = await connected();
  for (let number = 1; number <= 30; number++) github.issue(number, `Issue ${number}`);
  const spent = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1000000000', date: new Date(1e12).toUTCString() };
  const troubles = [
    { headers: spent, body: { errors: [{ type: 'RATE_LIMITED', message: 'API rate limit exceeded' }] } },
    { status: 403, headers: { 'retry-after': '2' }, body: { message: 'You have exceeded a secondary rate limit' } },
  ];
  const times = [];
  github.intercept = (query) => {
    if (!query.includes('issue(')) return undefined;
    times.push(Date.now());
    return troubles.shift() ?? (query.split('issue(').length > 8 ? { status: 502 } : undefined);
  };
  expect(await brain.build()).toMatchObject({ issues: 30, failed: 0 });
  expect(times[2] - times[0]).toBeGreaterThanOrEqual(3000);
});

test('an item that always fails is parked and tried again, and the rest goes on (pitfall 14)', async () => {
  const { github, brain } = await connected();
  const broken = github.pull(1, 'Broken', { isBroken: true });
  for (const number of [2, 3]) github.pull(number, 'Fine');
  expect(await brain.build()).toMatchObject({ pulls: 2, failed: 1 });
  expect((await brain.run('status')).stdout).toMatch(/Failed +pr:1: .*Something went wrong/);
  broken.isBroken = false;
  expect(await brain.build()).toMatchObject({ pulls: 1, failed: 0 });
  expect((await brain.json('status')).failed).toEqual([]);
});

test('a refusal fails the build and says why, keeps what git gave, and loses no later change', async () => {
  const { repo, github, brain } = await connected();
  repo.commit(PNPM);
  for (let number = 1; number <= 60; number++) github.issue(number, `Issue ${number}`);
  github.intercept = (query) =>
    query.includes('number: 1)') ? { status: 401, body: { message: 'Bad credentials' } } : undefined;
  expect(await brain.run('build')).toMatchObject({ code: 1, stderr: expect.stringContaining('Bad credentials') });
  expect(await brain.recall('pnpm')).toHaveLength(1);
  expect((await brain.run('status')).stdout).toMatch(/failed: .*Bad credentials/);

  github.intercept = () => undefined;
  github.update(60, { title: 'The quokka issue' });
  await brain.build();
  expect(await brain.json('status')).toMatchObject({ sources: { issue: 60 }, attempt: null });
  expect(await brain.recall('quokka')).toHaveLength(1);
});

test('a forgotten thread stays out, with its later comments', async () => {
  const { github, brain } = await connected();
  github.issue(1, 'The quokka incident', { comments: [{ body: 'More on it.' }] });
  await brain.build();
  await brain.json('forget', '--source', 'issue:1');
  github.update(1, { comments: [{ body: 'The quokka again.' }] });
  await brain.build();
  expect(await brain.recall('quokka')).toEqual([]);
});

test('a token goes only to a site that the user named', async () => {
  const { brain } = await connected();
  await brain.json('config', 'unset', 'githubRepository');
  expect(await brain.run('build')).toMatchObject({ code: 2, stderr: expect.stringContaining('githubRepository') });
  expect(await brain.run('config', 'set', 'githubUrl', 'http://git.example.invalid')).toMatchObject({ code: 2 });
});
