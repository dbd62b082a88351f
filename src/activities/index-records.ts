import type { Batch } from '../memory/build.ts';
import { byId } from '../memory/collections.ts';
import type { IndexEntry, ProjectStorage } from '../memory/ports.ts';
import { INDEX_VERSION } from '../memory/search/entries.ts';
import { queueProgress } from './deduplicate.ts';
import { writeUnlessForgotten } from './guarded.ts';
import { entriesOf, isIndexIncomplete, recordsIn } from './index-entries.ts';
import { scanIds } from './scan.ts';

const BATCH_SIZE = 4000;
const INDEXED_VERSION = 'index-version';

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
