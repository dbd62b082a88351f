import { byId, groupBy, unique } from '../../memory/collections.ts';
import { type Item, memoryItem } from '../../memory/items.ts';
import type { MemoryQuery } from '../../memory/ports.ts';
import type { Amendment, Memory } from '../../memory/records.ts';
import type { Brain } from '../session.ts';

const LONGEST_CHAIN = 50;

export function namesOf(memory: Pick<Memory, 'id' | 'aliases'>): string[] {
  return [memory.id, ...memory.aliases];
}

async function amendedItems(brain: Brain, memories: Memory[]): Promise<{ items: Item[]; amendments: Amendment[] }> {
  if (memories.length === 0) return { items: [], amendments: [] };
  const { store } = brain;
  const [amendments, verdicts] = await Promise.all([
    store.amendments(memories.flatMap(namesOf)),
    store.verdicts(memories.map(({ id }) => id)),
  ]);
  const anchorsNow = new Map(verdicts.map(({ id, anchors }) => [id, anchors]));
  const byMemory = groupBy(amendments, (each) => [each.memoryId]);
  const branch = brain.branch();
  return {
    amendments,
    items: memories.map((memory) => {
      const item = memoryItem(
        memory,
        namesOf(memory).flatMap((name) => byMemory.get(name) ?? []),
        branch,
      );
      return { ...item, anchors: anchorsNow.get(memory.id) ?? item.anchors };
    }),
  };
}

/** A conflict lasts while both sides are in force, and no person has said that both hold. */
export async function itemsOf(brain: Brain, memories: Memory[]): Promise<Item[]> {
  const { items, amendments } = await amendedItems(brain, memories);
  const rivalIds = unique(items.flatMap(({ conflictsWith }) => conflictsWith));
  if (rivalIds.length === 0) return items;
  const rivals = await amendedItems(brain, await brain.store.memories(rivalIds));
  const inForce = new Set(rivals.items.filter(({ status }) => status === 'current').map(({ id }) => id));
  const rulings = [...amendments, ...rivals.amendments].filter(({ type }) => type === 'compatible');
  const isSettled = (...ids: string[]): boolean =>
    rulings.some(({ memoryId, note }) => ids.every((id) => id === memoryId || note?.includes(id)));
  return items.map((item) => ({
    ...item,
    conflictsWith: item.conflictsWith.filter(
      (id) => item.status === 'current' && inForce.has(id) && !isSettled(item.id, id),
    ),
  }));
}

export async function itemOf(brain: Brain, memory: Memory): Promise<Item> {
  return (await itemsOf(brain, [memory]))[0] ?? memoryItem(memory, [], null);
}

/** The items of those ids that are stored, in the same order. */
export async function itemsById(brain: Brain, ids: string[]): Promise<Item[]> {
  const items = byId(await itemsOf(brain, await brain.store.memories(ids)));
  return ids.flatMap((id) => items.get(id) ?? []);
}

/** What replaced an item, what replaced that, and so on. */
export async function successorsOf(brain: Brain, item: Item): Promise<Item[]> {
  const chain = [item];
  for (let next = item.supersededBy; next && chain.length < LONGEST_CHAIN; ) {
    const [successor] = await itemsOf(brain, await brain.store.memories([next]));
    if (!successor || chain.some(({ id }) => id === successor.id)) break;
    chain.push(successor);
    next = successor.supersededBy;
  }
  return chain.slice(1);
}

/** The first `limit` items of a query that pass `accepts`, which sees their amendments too. */
export async function firstItems(
  brain: Brain,
  query: Omit<MemoryQuery, 'after'>,
  accepts: (item: Item) => boolean,
): Promise<Item[]> {
  const items: Item[] = [];
  const limit = Math.min(Math.max(query.limit, 20), 2000);
  for (let after: Memory | undefined; items.length < query.limit; ) {
    const page = await brain.store.listMemories({ ...query, limit, after });
    items.push(...(await itemsOf(brain, page)).filter(accepts));
    if (page.length < limit) break;
    after = page.at(-1);
  }
  return items.slice(0, query.limit);
}
