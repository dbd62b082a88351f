import type { IndexEntry, ProjectStorage, Store, StoreCounts } from '../memory/ports.ts';
import { memoryEntry, sourceEntry } from '../memory/search/entries.ts';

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

export function recordsIn({ sources: { session: _turns, ...sources }, memories }: StoreCounts): number {
  return [...Object.values(sources), ...Object.values(memories)].reduce((sum, count) => sum + count, 0);
}

/** Whether the index has lost records that are not waiting for it either, as after a wipe. */
export async function isIndexIncomplete({ store, index }: ProjectStorage): Promise<boolean> {
  const counts = await store.counts();
  return (await index.size()) + (counts.queued.index ?? 0) < recordsIn(counts);
}
