import { setTimeout as sleep } from 'node:timers/promises';
import { Meilisearch } from 'meilisearch';
import { expect, test } from 'vitest';
import { brainAt, createProject } from '../support/cli.ts';
import { longHistory } from '../support/long-history.ts';
import { PNPM } from '../support/samples.ts';
import { EMBEDDED, ownQueue, stack, whileDown } from './support/stack.ts';

const meilisearch = new Meilisearch({
  host: stack.variables.BRAIN_MEILISEARCH_URL,
  apiKey: stack.variables.BRAIN_MEILISEARCH_KEY,
});

async function contentsOf(brain) {
  const { sources, memories, queued, indexed } = await brain.json('status');
  return {
    sources,
    memories,
    queued,
    indexed,
    items: await brain.list('--all'),
    hits: await brain.recall('partner 1230'),
  };
}

test.each(['worker', 'neo4j', 'meilisearch', 'temporal'])(
  'a crash of the %s in mid-build changes nothing in the result',
  async (part) => {
    const repo = longHistory(4000);
    const { variables, addWorker } = ownQueue();
    const [team, embedded] = [variables, EMBEDDED].map((chosen) => brainAt(repo.dir, undefined, chosen));
    await embedded.build();
    const worker = await addWorker();
    const building = team.run('build');
    const isUnderWay = ({ sources, memories }) =>
      part === 'meilisearch' ? sources.commit > 3000 || memories.decision > 0 : sources.commit > 0;
    await expect.poll(async () => isUnderWay(await team.json('status')), { timeout: 120_000, interval: 20 }).toBe(true);
    expect((await team.json('status')).lastBuild).toBeNull();
    if (part === 'worker') await worker.stop('SIGKILL').then(() => addWorker());
    else await whileDown(part, () => sleep(8000));
    expect(await building).toMatchObject({ code: 0 });
    const [ours, theirs] = [await contentsOf(team), await contentsOf(embedded)];
    expect({ ...ours, hits: ours.hits[0] }).toEqual({ ...theirs, hits: theirs.hits[0] });
  },
);

test('a record stays queued and readable if the index fails its task, and a wiped index is rebuilt (pitfall 25)', async () => {
  const { repo, brain } = createProject();
  repo.commit(PNPM);
  const uid = `brain-${(await brain.json('project', 'register')).project.id}`;
  // The server accepts documents for this index, and then fails them for their key.
  await meilisearch.createIndex(uid, { primaryKey: 'other' }).waitTask();
  await meilisearch
    .index(uid)
    .addDocuments([{ other: 1 }])
    .waitTask();
  expect(await brain.run('build')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Meilisearch could not index'),
  });
  expect((await brain.json('status')).queued).toEqual({ index: 2 });
  expect(await brain.recall('pnpm')).toHaveLength(1);

  await brain.json('reindex');
  expect((await brain.json('status')).queued).toEqual({});
  await brain.build();
  const hits = await brain.recall('pnpm');
  expect(hits).toHaveLength(1);
  await meilisearch.deleteIndex(uid).waitTask();
  expect(await brain.run('recall', 'pnpm')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('brain reindex'),
  });
  await brain.build();
  expect(await brain.recall('pnpm')).toEqual(hits);
});

test('with Meilisearch down, a memory is still kept, and recall fails and never looks empty', async () => {
  const { brain } = createProject();
  const { id } = await whileDown('meilisearch', async () => {
    const item = await brain.remember('Staging is shared');
    expect(await brain.run('recall', 'staging')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Meilisearch at'),
    });
    return item;
  });
  expect(await brain.recall('staging')).toMatchObject([{ id }]);
});

test.each([
  [{ BRAIN_NEO4J_PASSWORD: 'wrong' }, 1, 'BRAIN_NEO4J_PASSWORD'],
  [{ BRAIN_MEILISEARCH_URL: '' }, 2, 'needs BRAIN_MEILISEARCH_URL'],
  [{ BRAIN_NEO4J_URL: 'localhost' }, 2, 'must look like bolt://'],
  [{ BRAIN_TEMPORAL_NAMESPACE: 'nowhere' }, 2, 'no namespace'],
  [{ BRAIN_TEMPORAL_ADDRESS: '' }, 2, 'needs BRAIN_TEMPORAL_ADDRESS'],
])('%j is named as the cause', async (variables, code, message) => {
  expect(await createProject().brain.with(variables).run('build')).toMatchObject({
    code,
    stderr: expect.stringContaining(message),
  });
});

test('a worker that cannot reach Temporal says so and ends', async () => {
  const { brain } = createProject();
  expect(await whileDown('temporal', () => brain.run('worker'))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Temporal at'),
  });
});
