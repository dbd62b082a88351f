import type { Batch } from '../memory/build.ts';
import { byId } from '../memory/collections.ts';
import type { IndexEntry, ProjectStorage, Store, StoreCounts } from '../memory/ports.ts';
import { INDEX_VERSION, memoryEntry, sourceEntry } from '../memory/search/entries.ts';
import { queueProgress } from './deduplicate.ts';
import { writeUnlessForgotten } from './guarded.ts';
import { scanIds } from './scan.ts';

const BATCH_SIZE = 4000;
const INDEXED_VERSION = 'index-version';

/** The entries of those ids that can be hits. A conversation is full of guesses, so only its memories can. */
export async function entriesOf(store: Store, ids: string[]): Promise<IndexEntry[]> {
  if (ids.length === 0) return [];
  const [sources, memories] = await Promise.all([store.sources(ids), store.memories(ids)]);
  const wanted = new Set(ids);
  return [
    ...sources.filter((source) => source.presence === 'present' && source.kind !== 'session').map(sourceEntry),
    ...memories.filter((memory) => wanted.has(memory.id)).map(memoryEntry),
  ];
}

/** Brings the index up to date for the most recently queued records. They stay queued if that fails. */
export async function indexQueued(
  { store, index }: ProjectStorage,
  limit: number,
  patienceMs?: number,
): Promise<number> {
  const tasks = await store.queued('index', limit);
  if (tasks.length === 0) return 0;
  const ids = tasks.map((task) => task.id);
  return writeUnlessForgotten(store, async () => {
    const entries = byId(await entriesOf(store, ids));
    const isDone = await index.update(
      [...entries.values()],
      ids.filter((id) => !entries.has(id)),
      patienceMs,
    );
    return { changes: { finish: isDone ? tasks : [] }, result: tasks.length };
  });
}

function recordsIn({ sources: { session: _turns, ...sources }, memories }: StoreCounts): number {
  return [...Object.values(sources), ...Object.values(memories)].reduce((sum, count) => sum + count, 0);
}

export async function rebuildIndex(
  { store, index }: ProjectStorage,
  onProgress?: (done: number, total: number) => void,
): Promise<void> {
  const total = recordsIn(await store.counts());
  async function* batches(): AsyncGenerator<IndexEntry[]> {
    let done = 0;
    for await (const ids of scanIds(store)) {
      const entries = await entriesOf(store, ids);
      yield entries;
      done += entries.length;
      onProgress?.(done, total);
    }
  }
  await writeUnlessForgotten(store, async () => {
    await index.rebuild(batches());
    return { changes: { state: { [INDEXED_VERSION]: INDEX_VERSION } }, result: null };
  });
}

/** Whether the index has lost records that are not waiting for it either, as after a wipe. */
export async function isIndexIncomplete({ store, index }: ProjectStorage): Promise<boolean> {
  const counts = await store.counts();
  return (await index.size()) + (counts.queued.index ?? 0) < recordsIn(counts);
}

export async function indexRecords(storage: ProjectStorage, done: number): Promise<Batch> {
  const { store } = storage;
  const indexed = await indexQueued(storage, BATCH_SIZE);
  const progress = await queueProgress(store, 'index', done + indexed);
  if (progress.done === progress.total) {
    const version = await store.state<number>(INDEXED_VERSION);
    if ((version ?? INDEX_VERSION) !== INDEX_VERSION || (await isIndexIncomplete(storage))) await rebuildIndex(storage);
    else if (version === null) await store.write({ state: { [INDEXED_VERSION]: INDEX_VERSION } });
  }
  return { tally: {}, ...progress };
}
