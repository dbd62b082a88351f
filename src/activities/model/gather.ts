import { byId, groupBy, sortBy, unique } from '../../memory/collections.ts';
import { shortHash, sourceId } from '../../memory/ids.ts';
import { mentionKey, namedKey } from '../../memory/keys.ts';
import type { Model } from '../../memory/model/port.ts';
import { EXTRACT } from '../../memory/model/prompts/extract.ts';
import { membersOf, readingKey, type Unit, unitOf } from '../../memory/model/units.ts';
import type { Store } from '../../memory/ports.ts';
import type { Source } from '../../memory/records.ts';
import { partOfThreadName, withoutPart } from '../../memory/sources/names.ts';

/** A pull request of more commits than this is a release or a sync, whose commits have nothing in common. */
const MOST_COMMITS = 20;

export function recipeOf(model: Pick<Model, 'name'>): string {
  return shortHash(EXTRACT.system, model.name);
}

export function isAlreadyRead(unit: Unit, recipe: string): boolean {
  return membersOf(unit).every((source) => source.reading?.key === readingKey(unit, source, recipe));
}

function mentioned({ mentions }: Source, relation: string): string[] {
  return mentions.flatMap((mention) => (mention.relation === relation ? mention.targets : []));
}

function isSmall(pull: Source): boolean {
  return mentioned(pull, 'merges').length <= MOST_COMMITS;
}

/** The units that these sources are read in, in their order. A commit goes with the pull request that merged it. */
export async function gatherUnits(store: Store, ids: string[]): Promise<Unit[]> {
  const [sources, merges] = await Promise.all([store.sources(ids), store.linksTo('merges', ids)]);
  const known = byId([...sources, ...(await store.sources(unique(merges.map(({ from }) => from))))]);
  const pullsOf = groupBy(
    sortBy(merges, ({ from }) => [from]),
    ({ to }) => [to],
  );
  const headOf = (id: string): Source | undefined =>
    [...(pullsOf.get(id) ?? []).flatMap(({ from }) => known.get(from) ?? []).filter(isSmall), known.get(id)][0];
  const heads = unique(ids.flatMap((id) => headOf(id) ?? []));

  const threads = heads.filter(({ kind }) => kind === 'pr' || kind === 'issue');
  const keys = [
    ...threads.map(({ ref }) => namedKey(partOfThreadName(ref))),
    ...heads.filter(({ role }) => role === 'record').map(({ ref }) => mentionKey(ref)),
  ];
  const linkedRefs = threads.flatMap((thread) => [
    ...(isSmall(thread) ? mentioned(thread, 'merges') : []),
    ...mentioned(thread, 'closes'),
  ]);
  const [parts, linked] = await Promise.all([store.sourcesByKey(keys), store.sources(linkedRefs.map(sourceId))]);
  const partsOf = groupBy(
    sortBy(parts, ({ line, date, ref }) => [line ?? 0, date, ref]),
    (part) => (part.kind === 'doc' ? mentioned(part, 'part-of') : [withoutPart(part.ref)]),
  );
  const linkedById = byId(linked);

  const taken = new Set<string>();
  return heads.map((head) => {
    const at = (relation: string): Source[] =>
      (head.kind === 'pr' ? mentioned(head, relation) : []).flatMap((ref) => linkedById.get(sourceId(ref)) ?? []);
    const members = [head, ...(isSmall(head) ? unique(at('merges')) : [])].filter(
      ({ id }) => !taken.has(id) && taken.add(id),
    );
    const rest = (partsOf.get(head.ref) ?? []).filter(({ id }) => id !== head.id);
    // An issue decides something only where a member of the project speaks.
    const isUnanswered = head.kind === 'issue' && ![head, ...rest].some(({ trusted }) => trusted);
    return unitOf(isUnanswered ? [] : members, [...at('closes'), ...rest]);
  });
}
