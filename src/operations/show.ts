import * as z from 'zod/mini';
import { memoriesCiting } from '../activities/deduplicate.ts';
import { byId, sortBy, unique } from '../memory/collections.ts';
import { DEPTHS, type Depth, type Details } from '../memory/details.ts';
import { sourceId } from '../memory/ids.ts';
import { sourceItem } from '../memory/items.ts';
import { linksOf } from '../memory/links.ts';
import type { Memory, Source } from '../memory/records.ts';
import { choice, label } from './fields.ts';
import { defineOperation } from './operation.ts';
import { checked, checkedMemories, checkedMemory } from './reading/checked.ts';
import { itemsOf, namesOf } from './reading/items.ts';
import { findRecord, isSource } from './reading/lookup.ts';
import type { Brain } from './session.ts';

/** The stored commits, pull requests, issues and comments that these sources are linked to, in either direction. */
export async function linkedRefs({ store }: Brain, sources: Source[]): Promise<string[]> {
  const ids = sources.map(({ id }) => id);
  const inward = await Promise.all(
    (['closes', 'merges', 'comments-on', 'made'] as const).map((type) => store.linksTo(type, ids)),
  );
  const outward = sources.flatMap(linksOf).filter(({ type }) => !['touches', 'names', 'failed-with'].includes(type));
  const linked = await store.sources([...inward.flat().map(({ from }) => from), ...outward.map(({ to }) => to)]);
  return sortBy(
    linked.filter(({ presence }) => presence === 'present'),
    ({ ref, date }) => [ref.includes('#'), date, ref],
  ).map(({ ref }) => ref);
}

/** A part of a record, or a reverted commit, carries the status of its memory, so that it never reads as in force. */
async function sourceDetails(brain: Brain, source: Source): Promise<Details> {
  const related = await checkedMemories(brain, await memoriesCiting(brain.store, [source.id]));
  const [item = sourceItem(source, brain.branch())] = await checked(brain, [sourceItem(source, brain.branch())]);
  const [memory] = source.finding?.withdrawn ? [] : related;
  const standing = memory && { status: memory.status, grounds: memory.grounds, supersededBy: memory.supersededBy };
  return { ...item, ...standing, related, linked: await linkedRefs(brain, [source]) };
}

async function memoryDetails(brain: Brain, memory: Memory, depth: Depth): Promise<Details> {
  const { store } = brain;
  const names = namesOf(memory);
  const [item, links, amendments] = await Promise.all([
    checkedMemory(brain, memory),
    store.linksTo('superseded-by', names),
    store.amendments(),
  ]);
  const asserted = amendments.filter(({ successor }) => successor && names.includes(successor));
  const earlier = await store.memories(
    unique([...links.map((link) => link.from), ...asserted.map((each) => each.memoryId)]),
  );
  const related = (await itemsOf(brain, earlier)).filter(({ supersededBy }) => names.includes(supersededBy ?? ''));

  const ids = memory.sources.map(sourceId);
  const sources = byId((await store.sources(ids)).filter((source) => source.presence === 'present'));
  const linked = (await linkedRefs(brain, [...sources.values()])).filter((ref) => !memory.sources.includes(ref));
  if (depth !== 'trace') return { ...item, related, linked };
  return {
    ...item,
    related,
    linked,
    trace: ids.flatMap((id) => sources.get(id) ?? []).map((source) => sourceItem(source, brain.branch())),
  };
}

export const show = defineOperation({
  name: 'show',
  input: z.object({ id: label, depth: z._default(choice(DEPTHS), 'full') }),

  async run(session, { id, depth }): Promise<Details & { depth: Depth }> {
    const brain = await session.open('read');
    const record = await findRecord(brain, id);
    return {
      ...(await (isSource(record) ? sourceDetails(brain, record) : memoryDetails(brain, record, depth))),
      depth,
    };
  },
});
