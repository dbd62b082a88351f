import type { Item } from '../../memory/items.ts';
import type { MemoryQuery } from '../../memory/ports.ts';
import type { Memory } from '../../memory/records.ts';
import type { Brain } from '../session.ts';

/** `checkedMemories`, or `itemsOf` where the working tree is not to be read. */
export type Reader = (brain: Brain, memories: Memory[]) => Promise<Item[]>;

/** The first `limit` items of a query that pass `accepts`, which sees them as the reader does. */
export async function firstItems(
  brain: Brain,
  query: Omit<MemoryQuery, 'after'>,
  accepts: (item: Item) => boolean,
  read: Reader,
): Promise<Item[]> {
  const items: Item[] = [];
  const limit = Math.min(Math.max(query.limit, 20), 2000);
  for (let after: Memory | undefined; items.length < query.limit; ) {
    const page = await brain.store.listMemories({ ...query, limit, after });
    items.push(...(await read(brain, page)).filter(accepts));
    if (page.length < limit) break;
    after = page.at(-1);
  }
  return items.slice(0, query.limit);
}
