import { sortBy } from '../../memory/collections.ts';
import type { Item } from '../../memory/items.ts';
import type { MemoryKind } from '../../memory/records.ts';
import type { Brain } from '../session.ts';
import { firstItems } from './listing.ts';

async function currentOf(brain: Brain, kinds: MemoryKind[], limit: number): Promise<Item[]> {
  const lists = kinds.map((kind) =>
    firstItems(
      brain,
      { layer: 'asserted', kind, order: 'importance', limit },
      (item) => item.status === 'current' || item.violated,
    ),
  );
  const items = (await Promise.all(lists)).flat();
  const order = (item: Item) => [item.kind !== 'correction', -(item.importance ?? 0), -Date.parse(item.date), item.id];
  return sortBy(items, order).slice(0, limit);
}

/** What people and agents asked to keep: corrections first, then by importance. */
export function keptMemories(brain: Brain, limit: number): Promise<Item[]> {
  return currentOf(brain, ['correction', 'decision', 'lesson', 'fact'], limit);
}

export function openThreads(brain: Brain, limit: number): Promise<Item[]> {
  return currentOf(brain, ['followup', 'handoff'], limit);
}
