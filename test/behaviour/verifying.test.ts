import { expect, test } from 'vitest';
import { createProject } from '../support/cli.ts';
import { LIMITED, retryProject, UNLIMITED } from '../support/retries.ts';

const statusOf = async (brain, name, ...options) => (await brain.json('verify', name, ...options)).items[0];

test('a decision survives edits around it and a move, goes stale with its code, and heals', async () => {
  const { repo, brain, id } = await retryProject();
  const after = async (message, files) => {
    const sha = repo.commit(message, files);
    await brain.build();
    return { sha, item: (await brain.list('--all')).find((each) => each.id === id) };
  };
  const edited = LIMITED.replace('render(event)', 'render(event, locale)').replaceAll('attempts', 'attemptCount');
  expect((await after('Pass the locale', { 'src/hooks.ts': edited })).item.status).toBe('current');
  expect((await after('Move', { 'src/hooks.ts': null, 'lib/send.ts': edited })).item).toMatchObject({
    status: 'current',
    anchors: [{ path: 'lib/send.ts' }, { path: 'lib/send.ts' }],
  });
  const { sha, item } = await after('Tidy', { 'lib/send.ts': null });
  expect(item).toMatchObject({
    status: 'stale',
    grounds: expect.stringContaining(`commit:${sha.slice(0, 10)} removed its code`),
  });
  expect((await brain.run('recall', 'webhook retries')).stdout).toContain('Stale: the code has changed');
  expect((await after('Tidy again', { 'lib/send.ts': edited })).item.status).toBe('current');
  const incremental = await brain.list('--all');
  await brain.build('--full');
  expect(await brain.list('--all')).toEqual(incremental);
});

test('code that was copied in one build and deleted in the next still holds', async () => {
  const { repo, brain, id } = await retryProject();
  for (const files of [{ 'lib/hooks.ts': LIMITED }, { 'src/hooks.ts': null }]) {
    repo.commit('Step', files);
    await brain.build();
  }
  expect((await brain.json('show', id)).status).toBe('current');
});

test('a changed value ends a decision, a commit that says so supersedes it, and a person can overrule both', async () => {
  const { repo, brain, id } = await retryProject();
  repo.commit('Tune', { 'src/hooks.ts': LIMITED.replace('= 3', '= 5') });
  await brain.build();
  expect(await brain.json('show', id)).toMatchObject({
    status: 'stale',
    grounds: expect.stringContaining('changed a value'),
  });
  const sha = repo.commit('Remove the limit on webhook retries', { 'src/hooks.ts': UNLIMITED });
  await brain.build();
  const { status, supersededBy } = await brain.json('show', id);
  expect([status, (await brain.json('show', supersededBy)).sources]).toEqual(['superseded', [`commit:${sha}`]]);
  await brain.json('restore', id);
  await brain.build('--full');
  expect((await brain.json('show', id)).status).toBe('current');
});

test('a removal holds until the code comes back', async () => {
  const { repo, brain } = await retryProject();
  const sha = repo.commit('Simplify sending', { 'src/hooks.ts': UNLIMITED });
  await brain.build();
  expect((await brain.recall('simplify sending'))[0]).toMatchObject({ kind: 'commit', status: 'current' });
  repo.commit('Oops', { 'src/hooks.ts': LIMITED });
  await brain.build();
  expect((await brain.recall('simplify sending'))[0]).toMatchObject({
    sources: [`commit:${sha}`],
    status: 'stale',
    grounds: expect.stringContaining('brought back'),
  });
});

test('pitfall 4: a read sees uncommitted moves and values, in a decision and in a note', async () => {
  const { repo, brain, id } = await retryProject();
  const note = await brain.remember('The retry limit is 3, as partners ask', '--at', 'src/hooks.ts');
  const both = async () => {
    const hits = await brain.recall('retry limit');
    return [id, note.id].map((wanted) => hits.find((hit) => hit.id === wanted));
  };
  repo.write({ 'src/hooks.ts': null, 'lib/hooks.ts': LIMITED.replaceAll('\n', '\r\n') });
  for (const hit of await both()) expect([hit.status, hit.anchors[0].path]).toEqual(['current', 'lib/hooks.ts']);
  repo.commit('Move', {});
  await brain.build();
  repo.write({ 'lib/hooks.ts': LIMITED.replace('= 3', '= 5') });
  for (const hit of await both())
    expect(hit).toMatchObject({ status: 'stale', grounds: expect.stringContaining('the code has changed') });
  expect((await (await brain.mcp()).call('recall', { query: 'retry limit' })).text).toContain(
    'Stale: the code has changed',
  );
  repo.git('checkout', '.');
  for (const hit of await both()) expect(hit.status).toBe('current');
});

test('pitfall 4: a follow-up closes when the pull request that it waits on merges', async () => {
  const { repo, brain } = await retryProject();
  const [squashed, merged, open] = [
    await brain.remember('The release waits on PR 12', '--kind', 'followup'),
    await brain.remember('Docs are blocked by pull request #13', '--kind', 'followup'),
    await brain.remember('The demo waits on PR 1', '--kind', 'followup'),
  ];
  repo.commit('Add exports (#12)');
  repo.git('checkout', '-b', 'side');
  repo.commit('Add imports');
  repo.git('checkout', 'main');
  repo.git('merge', '--no-ff', '-m', 'Merge pull request #13 from ada/side', 'side');
  await brain.build();
  for (const { id } of [squashed, merged])
    expect(await brain.json('show', id)).toMatchObject({ closed: true, status: 'stale' });
  expect((await brain.recall()).map(({ id }) => id)).toEqual([open.id]);
});

test('a note or a record goes stale when what it names is deleted, and a note on what is yet to be made does not', async () => {
  const { repo, brain } = await retryProject();
  repo.commit('Record', {
    'docs/adr/0001-hooks.md':
      '# Send hooks from one place\n\nStatus: accepted\n\n## Decision\n\nAll hooks go through `src/hooks.ts`, because it signs them.\n',
  });
  await brain.remember('Never log the payload', '--at', 'src/hooks.ts::sendWebhook');
  await brain.remember('Keep it small', '--at', 'future/queue.go');
  await brain.build();
  repo.commit('Tidy', { 'src/hooks.ts': null }, { date: '2025-01-01T00:00:00Z' });
  for (const options of [[], ['--full']]) {
    await brain.build(...options);
    expect((await brain.list('--status', 'current')).map(({ title }) => title)).toEqual(['Keep it small']);
    expect(await brain.list('--status', 'stale')).toHaveLength(3);
  }
});

test('verify answers for any commit, in the order asked, at any ref, and with no build', async () => {
  const { repo, brain, sha } = await retryProject();
  repo.git('checkout', '-b', 'side');
  const side = repo.commit('Add a queue', {
    'src/queue.ts': 'export const pendingDeliveries = new DurableQueue(storage);\n',
  });
  repo.git('checkout', 'main');
  repo.git('revert', '--no-edit', sha);
  const revert = repo.git('rev-parse', 'HEAD');
  const statuses = async (which, ...args) => (await which.json('verify', ...args)).items.map(({ status }) => status);
  const asked = [side, sha, revert].map((each) => `commit:${each}`);
  expect(await statuses(createProject().brain.at(repo.dir), ...asked)).toEqual(['proposed', 'superseded', 'current']);
  await brain.build();
  expect(await statuses(brain, ...asked)).toEqual(['proposed', 'superseded', 'current']);
  expect(await statuses(brain, ...asked, '--ref', 'side')).toEqual(['current', 'current', 'proposed']);
  repo.git('merge', '--no-ff', '-m', 'Merge side', 'side');
  expect((await statusOf(brain, 'commit:HEAD')).status).toBe('current');
  repo.commit('Tidy', { 'src/queue.ts': null });
  expect((await statusOf(brain, 'commit:HEAD~1')).status).toBe('stale');
  expect(await brain.run('verify', '--ref', 'nowhere')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('nowhere'),
  });
});

test('a reader whose branch is behind is not told that newer decisions are stale', async () => {
  const { repo, brain, id, sha } = await retryProject();
  repo.git('checkout', '-b', 'old', `${sha}^`);
  expect([(await brain.json('show', id)).status, (await statusOf(brain, id)).status]).toEqual(['current', 'current']);
});

test('pitfall 35: decisions of a branch join the rest when it is squashed in other words, and not when it is dropped', async () => {
  const { repo, brain } = await retryProject();
  for (const [branch, name] of [
    ['grpc', 'gRPC'],
    ['soap', 'SOAP'],
  ]) {
    const code = `export const transport = create${name}Channel(address);\n`;
    repo.git('checkout', '-b', branch, 'main');
    await brain.remember(`Services talk ${name}`, '--kind', 'decision');
    repo.commit(`Use ${name} instead of REST\n\nWe use it because streaming halves the latency.`, {
      'src/rpc.ts': code,
    });
    await brain.build('--ref', branch);
  }
  const statuses = async (name) =>
    (await brain.list()).filter(({ title }) => title.includes(name)).map(({ status }) => status);
  expect(await statuses('SOAP')).toEqual(['current', 'current']);
  repo.git('checkout', 'main');
  await brain.build();
  expect(await statuses('gRPC')).toEqual(['proposed', 'proposed']);
  repo.git('merge', '--squash', 'grpc');
  repo.commit('New transport (#7)', {});
  repo.git('branch', '-D', 'grpc', 'soap');
  for (const options of [[], ['--full']]) {
    await brain.build(...options);
    expect([await statuses('gRPC'), await statuses('SOAP')]).toEqual([
      ['current', 'current'],
      ['proposed', 'proposed'],
    ]);
  }
  repo.commit('Tidy', { 'src/rpc.ts': null });
  await brain.build();
  expect(await statuses('gRPC')).toEqual(['current', 'stale']);
});
