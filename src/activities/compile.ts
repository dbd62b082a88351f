import { isWorthTelling, mostTellingFirst } from '../memory/pack.ts';
import type { ProjectStorage, Store } from '../memory/ports.ts';
import type { Status } from '../memory/records.ts';

export const PACK_SHORTLIST = 'pack';

const CONSIDERED = 400;
const SHORTLISTED = 60;

async function shortlist(store: Store, status: Status): Promise<string[]> {
  const query = { layer: 'extracted', kind: 'decision', status, order: 'importance', limit: CONSIDERED } as const;
  const memories = mostTellingFirst((await store.listMemories(query)).filter(isWorthTelling));
  return memories.slice(0, SHORTLISTED).map((memory) => memory.id);
}

/** Stores ids and no text, so that a memory that is later forgotten or superseded leaves the pack at once. */
export async function compilePack({ store }: ProjectStorage): Promise<void> {
  const ids = await Promise.all([shortlist(store, 'current'), shortlist(store, 'stale')]);
  await store.write({ state: { [PACK_SHORTLIST]: ids.flat() } });
}
