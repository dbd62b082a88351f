import { isDeepStrictEqual } from 'node:util';
import type { Batch } from '../memory/build.ts';
import { byId, unique } from '../memory/collections.ts';
import { tombstoneKey } from '../memory/forgetting.ts';
import { sourceId } from '../memory/ids.ts';
import { deriveMemories } from '../memory/merging/derive.ts';
import { isComparable } from '../memory/model/shortlist.ts';
import { layerOf, type ProjectStorage, type Step, type Store } from '../memory/ports.ts';
import type { Memory } from '../memory/records.ts';
import { isCheckable } from '../memory/standing.ts';
import { familyOf } from './family.ts';
import { writeUnlessForgotten } from './guarded.ts';
import { tasksFor } from './source-changes.ts';

const BATCH_SIZE = 5000;

/** The memories that cite any of these sources. */
export async function memoriesCiting(store: Store, sourceIds: string[]): Promise<Memory[]> {
  const links = await store.linksTo('evidence', sourceIds);
  return store.memories(unique(links.map((link) => link.from)));
}

/** How far a queue has come, given that `done` of its tasks are finished. */
export async function queueProgress(store: Store, step: Step, done: number): Promise<Pick<Batch, 'done' | 'total'>> {
  const isEmpty = (await store.queued(step, 1)).length === 0;
  return { done, total: done + (isEmpty ? 0 : ((await store.counts()).queued[step] ?? 0)) };
}

function isComparedAlike(memory: Memory, stored: Memory | undefined): boolean {
  return stored !== undefined && isComparable(stored) && stored.text === memory.text;
}

/** Derives the memories of the sources that changed, and of all that those repeat, replace or are replaced by. */
export async function deduplicate({ store }: ProjectStorage, done: number): Promise<Batch> {
  const tasks = await store.queued('deduplicate', BATCH_SIZE);
  if (tasks.length === 0) return { tally: {}, done, total: done };
  const ids = tasks.map((task) => task.id);

  const decisions = await writeUnlessForgotten(store, async (forgotten) => {
    const family = await familyOf(store, await store.sources(ids));
    const members = new Set([...ids, ...family.map((source) => source.id)]);
    // A memory may also quote a source of another family, such as the issue behind its pull request.
    const isOwn = (memory: Memory): boolean =>
      layerOf(memory) === 'extracted' && members.has(sourceId(memory.sources[0] ?? ''));
    const stored = byId((await memoriesCiting(store, [...members])).filter(isOwn));
    const derived = byId(
      deriveMemories(family, ({ ref }) => forgotten.has(tombstoneKey.apart(ref))).filter(
        ({ id }) => !forgotten.has(tombstoneKey.id(id)),
      ),
    );
    const memories = [...derived.values()].filter((memory) => !isDeepStrictEqual(memory, stored.get(memory.id)));
    const remove = [...stored.keys()].filter((id) => !derived.has(id));
    const reworded = memories.filter(
      (memory) => isComparable(memory) && !isComparedAlike(memory, stored.get(memory.id)),
    );
    const enqueue = [
      ...tasksFor('index', [...remove, ...memories.map(({ id }) => id)]),
      ...tasksFor(
        'verify',
        memories.filter(isCheckable).map(({ id }) => id),
      ),
      ...tasksFor(
        'relate',
        reworded.map(({ id }) => id),
      ),
    ];
    const result = memories.filter(({ id, aliases }) => ![id, ...aliases].some((name) => stored.has(name))).length;
    return { changes: { memories, remove, enqueue, finish: tasks }, result };
  });
  return {
    tally: { decisions, examined: tasks.length },
    ...(await queueProgress(store, 'deduplicate', done + tasks.length)),
  };
}
