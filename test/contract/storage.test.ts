import { randomUUID } from 'node:crypto';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { openStorage } from '../../src/adapters/deployment.ts';
import { sourceId } from '../../src/memory/ids.ts';
import { namedKey } from '../../src/memory/keys.ts';

// The environment chooses the deployment, so `npm test` and `npm run test:stack` run the same suite.
const storage = await openStorage();
afterAll(() => storage.close());

let store = null;
let index = null;
const openNew = () => storage.open(randomUUID().slice(-12));
beforeEach(async () => {
  ({ store, index } = await openNew());
});

const source = (name, more = {}) => ({
  ...{
    id: sourceId(`doc:${name}`),
    ref: `doc:${name}`,
    kind: 'doc',
    title: name,
    text: 'It\'s "text" 🎉',
    date: '2024-01-01',
    author: null,
  },
  ...{
    paths: [name],
    codeTerms: [],
    branches: [],
    trusted: true,
    names: [`in:${name}`],
    mentions: [],
    finding: null,
    presence: 'present',
  },
  ...more,
});
const memory = (id, more = {}) => ({
  ...{
    id,
    aliases: [],
    kind: 'decision',
    title: id,
    text: id,
    reason: null,
    rejected: [],
    date: '2024-01-01',
    author: null,
    branches: [],
  },
  ...{
    tags: [],
    importance: 3,
    sources: [],
    evidence: [],
    codeTerms: [],
    anchors: [],
    origin: 'rule',
    scope: 'project',
    trusted: true,
  },
  ...{ status: 'current', grounds: '', supersededBy: null, conflictsWith: [] },
  ...more,
});
const entry = (id, body) => ({ id, title: '', body, code: '', weight: 1 });
const idsOf = (records) => records.map(({ id }) => id);
const found = async (...terms) => idsOf((await index.candidates(terms, 10)).entries).sort();

describe('store', () => {
  test('records come back whole, by id, key and alias', async () => {
    const [a, m] = [source('a.md'), memory('m1', { aliases: ['old'], stage: null })];
    await store.write({ sources: [a], memories: [m] });
    expect(await store.sources([a.id, a.id, 'none', 'm1'])).toEqual([a]);
    expect(await store.sourcesByKey([namedKey('in:a.md'), namedKey('in:A.md')])).toEqual([a]);
    expect(await store.memories(['m1', 'old', a.id])).toEqual([m]);
    expect(await store.counts()).toEqual({ sources: { doc: 1 }, memories: { decision: 1 }, queued: {} });
  });

  test('a record takes its keys, aliases and links with it when it is replaced or removed', async () => {
    const a = source('a.md');
    await store.write({
      sources: [a],
      memories: [memory('m1', { aliases: ['old'], sources: [a.ref], supersededBy: 'm2' })],
    });
    expect(await store.linksTo('evidence', [a.id])).toEqual([{ from: 'm1', type: 'evidence', to: a.id }]);
    expect(await store.linksTo('superseded-by', ['m2'])).toHaveLength(1);
    expect(await store.ids({ prefix: 'm', limit: 9 })).toEqual(['m1']);
    expect(await store.linksTo('touches', ['a.md'])).toHaveLength(1);

    await store.write({ remove: [a.id] });
    expect([
      await store.sources([a.id]),
      await store.sourcesByKey([namedKey('in:a.md')]),
      await store.linksTo('touches', ['a.md']),
    ]).toEqual([[], [], []]);
    expect(await store.linksTo('evidence', [a.id])).toHaveLength(1);
    await store.write({ memories: [memory('m1')] });
    expect([await store.memories(['old']), await store.linksTo('evidence', [a.id])]).toEqual([[], []]);
  });

  test('a verdict is found at its paths and symbols, and goes with its memory', async () => {
    const verdictAt = (path) => ({ id: 'm1', commit: 'c', anchors: [{ path, symbol: 'A.send' }] });
    await store.write({ memories: [memory('m1')], verdicts: [verdictAt('a.ts')] });
    await store.write({ memories: [memory('m1')], verdicts: [verdictAt('b.ts')] });
    expect([await store.verdictsAt(['a.ts']), await store.verdictsAt(['b.ts', '::send'])]).toEqual([
      [],
      [verdictAt('b.ts')],
    ]);
    await store.write({ remove: ['m1'] });
    expect([await store.verdicts(['m1']), await store.verdictsAt(['::send'])]).toEqual([[], []]);
  });

  test('a place gives its best verdicts, the memories that have none, and its latest commits', async () => {
    const anchors = [{ path: 'a.ts', symbol: null, fingerprint: null }];
    const commit = (id, date, codeTerms) => source(id, { id, kind: 'commit', paths: ['a.ts'], date, codeTerms });
    await store.write({
      memories: ['m1', 'm2', 'm3'].map((id) => memory(id, { anchors })),
      verdicts: [1, 2].map((rank) => ({ id: `m${rank}`, commit: 'c', anchors, rank })),
      sources: [commit('s1', '2021', ['send']), commit('s2', '2022', ['send']), commit('s3', '2023', ['sendAll'])],
      state: { one: 1 },
    });
    expect([idsOf(await store.verdictsAt(['a.ts'], 1)), await store.unplacedAt(['a.ts'])]).toEqual([['m2'], ['m3']]);
    expect([
      idsOf(await store.latestCommits('a.ts', 'send', 1)),
      idsOf(await store.latestCommits('a.ts', null, 1)),
    ]).toEqual([['s2'], ['s3']]);
    expect(await store.states(['one', 'two'])).toEqual(new Map([['one', 1]]));
  });

  test('an alias goes to its latest claimant', async () => {
    await store.write({ memories: [memory('m1', { aliases: ['old'] })] });
    await store.write({ memories: [memory('m2', { aliases: ['old'] })] });
    await store.write({ remove: ['m1'] });
    expect(idsOf(await store.memories(['old']))).toEqual(['m2']);
  });

  test('memories are listed in order, a page at a time', async () => {
    const memories = [
      memory('a', { date: '2024-03' }),
      memory('b', { importance: 5 }),
      memory('c'),
      memory('d', { origin: 'agent', kind: 'fact', status: 'stale' }),
    ];
    await store.write({ memories });
    const list = async (query) => idsOf(await store.listMemories({ limit: 9, ...query })).join('');
    expect(await list({ order: 'date' })).toBe('adcb');
    expect(await list({ order: 'date', after: memories[3], limit: 1 })).toBe('c');
    expect(await list({ order: 'importance', layer: 'extracted' })).toBe('bac');
    expect(await list({ order: 'importance', after: memories[0] })).toBe('dc');
    expect(await list({ order: 'date', kind: 'fact', status: 'stale', layer: 'asserted' })).toBe('d');
  });

  test('ids are found by prefix and in pages', async () => {
    await store.write({
      sources: [source('a.md', { id: 'ab2' })],
      memories: [memory('ab1', { aliases: ['ab3'] }), memory('b')],
    });
    expect(await store.ids({ prefix: 'ab', limit: 9 })).toEqual(['ab1', 'ab2', 'ab3']);
    expect(await store.ids({ after: 'ab2', limit: 2 })).toEqual(['ab3', 'b']);
  });

  test('of racing guarded writes, one wins and the others write nothing', async () => {
    const race = (value) =>
      Promise.all(
        [1, 2, 3, 4, 5].map((n) =>
          store.write({
            guard: { key: 'turn', value },
            state: { turn: { n, value } },
            memories: [memory(`m${n}${value?.n}`)],
          }),
        ),
      );
    expect((await race(null)).filter(Boolean)).toHaveLength(1);
    expect((await race(await store.state('turn'))).filter(Boolean)).toHaveLength(1);
    expect((await store.counts()).memories).toEqual({ decision: 2 });
    await store.write({ state: { turn: null } });
    expect(await store.state('turn')).toBeNull();
  });

  test('a task that is queued again outlives the finish of its earlier run', async () => {
    const enqueue = (id) => store.write({ enqueue: [{ step: 'index', id }] });
    for (const id of ['a', 'b', 'c']) await enqueue(id);
    const tasks = await store.queued('index', 9);
    expect(idsOf(tasks)).toEqual(['c', 'b', 'a']);
    await enqueue('a');
    await store.write({ finish: tasks });
    expect(idsOf(await store.queued('index', 9))).toEqual(['a']);
    expect(await store.queued('deduplicate', 9)).toEqual([]);
  });

  test('a higher priority goes first', async () => {
    await store.write({
      enqueue: [
        ['a', 2],
        ['b', 9],
        ['c', 0],
        ['d', 2],
      ].map(([id, priority]) => ({ step: 'extract', id, priority })),
    });
    const tasks = await store.queued('extract', 3);
    expect(idsOf(tasks)).toEqual(['b', 'd', 'a']);
    await store.write({ finish: tasks });
    expect((await store.counts()).queued).toEqual({ extract: 1 });
  });

  test('amendments and tombstones outlive their memories', async () => {
    const amendment = {
      memoryId: 'm1',
      type: 'closed',
      successor: null,
      note: null,
      actor: { origin: 'person', name: 'Ada' },
      date: '2024',
    };
    await store.write({
      memories: [memory('m1')],
      amendments: [{ ...amendment, note: 'first' }],
      tombstones: [{ key: 'id:x', date: '2024' }],
    });
    await store.write({ remove: ['m1'], amendments: [amendment] });
    expect([await store.amendments(['m1']), await store.amendments(['m2']), await store.tombstones()]).toEqual([
      [amendment],
      [],
      [{ key: 'id:x', date: '2024' }],
    ]);
    await store.write({ removeAmendments: [amendment], removeTombstones: ['id:x'] });
    expect([await store.amendments(), await store.tombstones()]).toEqual([[], []]);
  });
});

describe('index', () => {
  test('any term matches, whole, and terms are counted', async () => {
    expect(await found('cach')).toEqual([]);
    await index.update([entry('a', 'cach redi'), { ...entry('b', ''), code: 'cach' }, entry('c', 'cachex 缓存')], []);
    const { entries, frequencies, total } = await index.candidates(['unknown', 'redi', 'cach'], 10);
    expect(entries).toContainEqual(entry('a', 'cach redi'));
    expect([entries.length, Object.fromEntries(frequencies), total]).toEqual([2, { redi: 1, cach: 2 }, 3]);
    expect(await found('缓存')).toEqual(['c']);
  });

  test('an update replaces and removes', async () => {
    await index.update([entry('a', 'one'), entry('b', 'one')], []);
    await index.update([entry('a', 'two')], ['b', 'none']);
    expect([await found('one'), await found('two'), await index.size()]).toEqual([[], ['a'], 1]);
  });

  test('a rare term is found among many common ones', async () => {
    const common = Array.from({ length: 40 }, (_, n) => `common${n}`);
    await index.update(
      [...Array.from({ length: 300 }, (_, n) => entry(`e${n}`, common[n % 40])), entry('rare', 'quokka')],
      [],
    );
    expect(await found(...common, 'quokka')).toContain('rare');
  });

  test('searches see the old entries until a rebuild is complete, or if it fails', async () => {
    await index.update([entry('a', 'old')], []);
    async function* batches(fails) {
      yield [entry('b', 'new')];
      expect(await found('old', 'new')).toEqual(['a']);
      if (fails) throw new Error('cut off');
    }
    await expect(index.rebuild(batches(true))).rejects.toThrow('cut off');
    await index.rebuild(batches(false));
    expect(await found('old', 'new')).toEqual(['b']);
  });
});

test('interleaved writes of two projects stay apart (pitfall 37)', async () => {
  const tenants = [{ store, index }, await openNew()];
  const write = async (_, n) => {
    const [tenant, id] = [tenants[n % 2], `m${n >> 1}`];
    await new Promise((resolve) => setTimeout(resolve, (n * 37) % 50));
    await tenant.store.write({ memories: [memory(id, { text: `tenant${n % 2}` })] });
    await tenant.index.update([entry(id, `tenant${n % 2}`)], []);
  };
  await Promise.all(Array.from({ length: 200 }, write));
  for (const [n, tenant] of tenants.entries()) {
    expect((await tenant.store.listMemories({ order: 'date', limit: 500 })).map(({ text }) => text)).toEqual(
      Array(100).fill(`tenant${n}`),
    );
    expect(Object.fromEntries((await tenant.index.candidates(['tenant0', 'tenant1'], 10)).frequencies)).toEqual({
      [`tenant${n}`]: 100,
    });
  }
});

test('the catalog finds a project by any alias, and an alias can move', async () => {
  const [one, two] = [1, 2].map(() => ({ id: randomUUID(), name: 'app', url: null, path: null }));
  const [kept, moved] = [`a:${one.id}`, `b:${one.id}`];
  await storage.catalog.save(one, [kept, moved]);
  await storage.catalog.save(two, [moved]);
  expect(await storage.catalog.find([kept, moved, 'none'])).toEqual(
    new Map([
      [kept, one],
      [moved, two],
    ]),
  );
  expect(await storage.catalog.list()).toContainEqual({ ...one, aliases: [kept] });
});
