import { byId, groupBy, unique } from '../../memory/collections.ts';
import { extractedId, sourceId } from '../../memory/ids.ts';
import { type Item, memoryItem } from '../../memory/items.ts';
import type { Amendment, Memory, Ruling, Verdict } from '../../memory/records.ts';
import { rulingFrom, verdictIdsOf } from '../../memory/standing.ts';
import type { Brain } from '../session.ts';

const LONGEST_CHAIN = 50;

export function namesOf(memory: Pick<Memory, 'id' | 'aliases'>): string[] {
  return [memory.id, ...memory.aliases];
}

/** Gives the id of what replaced a ruled item: the memory of the commit that did, or else that commit. */
export async function successorIds(
  { store }: Brain,
  rulings: (Ruling | null | undefined)[],
): Promise<(ruling: Ruling | undefined) => string | null> {
  const refs = unique(rulings.flatMap((ruling) => ruling?.by ?? []));
  const memories = refs.length > 0 ? await store.memories(refs.map(extractedId)) : [];
  const known = new Map(memories.flatMap((memory) => namesOf(memory).map((name) => [name, memory.id])));
  return (ruling) => (ruling?.by ? (known.get(extractedId(ruling.by)) ?? sourceId(ruling.by)) : null);
}

async function amendedItems(
  brain: Brain,
  memories: Memory[],
  given?: Map<string, Verdict>,
): Promise<{ items: Item[]; amendments: Amendment[] }> {
  if (memories.length === 0) return { items: [], amendments: [] };
  const { store } = brain;
  const [amendments, verdicts] = await Promise.all([
    store.amendments(memories.flatMap(namesOf)),
    given ?? store.verdicts(memories.flatMap(verdictIdsOf)).then(byId),
  ]);
  const rulings = memories.map((memory) => rulingFrom(memory, verdicts));
  const successorOf = await successorIds(brain, rulings);
  const byMemory = groupBy(amendments, (each) => [each.memoryId]);
  const branch = brain.branch();
  const items = memories.map((memory, index) => {
    const ruling = rulings[index];
    const own = namesOf(memory).flatMap((name) => byMemory.get(name) ?? []);
    return memoryItem(memory, own, branch, {
      anchors: verdicts.get(memory.id)?.anchors,
      ruling,
      successor: successorOf(ruling),
      isUnrevised: brain.isHook,
    });
  });
  return { items, amendments };
}

/** A conflict lasts while both sides are in force, and no person has said that both hold. `verdicts` stand in for the stored ones. */
export async function itemsOf(brain: Brain, memories: Memory[], verdicts?: Map<string, Verdict>): Promise<Item[]> {
  const { items, amendments } = await amendedItems(brain, memories, verdicts);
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
