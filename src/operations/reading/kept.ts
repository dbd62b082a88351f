import { sortBy } from '../../memory/collections.ts';
import type { Item } from '../../memory/items.ts';
import type { MemoryQuery } from '../../memory/ports.ts';
import type { MemoryKind } from '../../memory/records.ts';
import type { Brain } from '../session.ts';
import { firstItems, type Reader } from './listing.ts';

/** What people and agents asked to keep, and what was kept of their sessions. */
async function currentOf(brain: Brain, kinds: MemoryKind[], limit: number, read: Reader): Promise<Item[]> {
  const queries = kinds.flatMap((kind): Omit<MemoryQuery, 'order' | 'limit'>[] => [
    { kind, layer: 'asserted' },
    { kind, layer: 'extracted', scope: 'personal', status: 'current' },
  ]);
  const isInForce = ({ status, violated, tags }: Item): boolean =>
    (status === 'current' || violated) && !tags.includes('doubted');
  const lists = await Promise.all(
    queries.map((query) => firstItems(brain, { ...query, order: 'importance', limit }, isInForce, read)),
  );
  const order = (item: Item) => [item.kind !== 'correction', -(item.importance ?? 0), -Date.parse(item.date), item.id];
  return sortBy(lists.flat(), order).slice(0, limit);
}

/** Corrections first, then by importance. */
export function keptMemories(brain: Brain, limit: number, read: Reader): Promise<Item[]> {
  return currentOf(brain, ['correction', 'decision', 'lesson', 'fact'], limit, read);
}

export function openThreads(brain: Brain, limit: number, read: Reader): Promise<Item[]> {
  return currentOf(brain, ['followup', 'handoff'], limit, read);
}
