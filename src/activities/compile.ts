import { byId, groupBy } from '../memory/collections.ts';
import { isWorthTelling, mostTellingFirst } from '../memory/pack.ts';
import type { ProjectStorage, Store } from '../memory/ports.ts';
import type { Memory, Status } from '../memory/records.ts';
import { rulingFrom, standingWith, verdictIdsOf } from '../memory/standing.ts';

export const PACK_SHORTLIST = 'pack';

const CONSIDERED = 400;
const SHORTLISTED = 60;

async function candidates(store: Store, status: Status): Promise<Memory[]> {
  const query = { layer: 'extracted', kind: 'decision', status, order: 'importance', limit: CONSIDERED } as const;
  return (await store.listMemories(query)).filter(isWorthTelling);
}

/** Stores ids and no text, so that a memory that is later forgotten or superseded leaves the pack at once. */
export async function compilePack({ store }: ProjectStorage): Promise<void> {
  const memories = (await Promise.all([candidates(store, 'current'), candidates(store, 'stale')])).flat();
  const verdicts = byId(await store.verdicts(memories.flatMap(verdictIdsOf)));
  const byStatus = groupBy(memories, (memory) => [standingWith(memory, rulingFrom(memory, verdicts)).status]);
  const shortlist = (status: Status): string[] =>
    mostTellingFirst(byStatus.get(status) ?? [])
      .slice(0, SHORTLISTED)
      .map(({ id }) => id);
  await store.write({ state: { [PACK_SHORTLIST]: [...shortlist('current'), ...shortlist('stale')] } });
}
