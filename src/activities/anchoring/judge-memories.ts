import { leadsTo } from '../../adapters/git/refs.ts';
import { languageOf } from '../../adapters/symbols/languages.ts';
import { rulingOn } from '../../memory/code/survival.ts';
import { byId, groupBy } from '../../memory/collections.ts';
import { commitId } from '../../memory/ids.ts';
import { layerOf } from '../../memory/ports.ts';
import type { Memory, Place, Verdict } from '../../memory/records.ts';
import { commitsBehind, isEnded, rankOf } from '../../memory/standing.ts';
import { hasConditions, isAnyThere, judge, valuesCited } from './judge.ts';
import { placerOf } from './place-decisions.ts';
import { type Follower, followerFrom } from './places.ts';
import type { Survey } from './survey.ts';

function isTraced(memory: Memory): boolean {
  return commitsBehind(memory).length > 0;
}

/** What a person said in a session outlives the files that the agent happened to be working on. */
function isOnlyNear({ scope, kind, sources }: Memory): boolean {
  return scope === 'personal' && sources.length > 0 && kind !== 'lesson';
}

function placesOf({ anchors }: Pick<Verdict, 'anchors'>): Place[] {
  return anchors.map(({ path, symbol }) => ({ path, symbol }));
}

async function judgeCommitDecisions(
  survey: Survey,
  memories: Memory[],
  known: Map<string, Verdict>,
  fresh: Map<string, Verdict>,
): Promise<Verdict[]> {
  const idOf = (memory: Memory): string => commitId(commitsBehind(memory)[0] ?? '');
  const stored = byId(await survey.store.verdicts(memories.map(idOf).filter((id) => !fresh.has(id))));
  const traces = memories.map((memory) => (fresh.get(idOf(memory)) ?? stored.get(idOf(memory)))?.traced?.trace);
  const place = await placerOf(survey, traces);
  const verdicts: Verdict[] = [];
  for (const [index, memory] of memories.entries()) {
    const followed = (survey.since && known.get(memory.id)?.anchors) || [];
    // Only the last verdict knows where a file went before the commits that were just read.
    let hasMoved = false;
    for (const { path } of memory.anchors) hasMoved ||= !(await survey.reader.code.has(path));
    const anchors = await place(traces[index], [...memory.anchors, ...(hasMoved ? followed : [])]);
    const isGlobal = hasConditions(memory) || undefined;
    const ruling = isGlobal && (await judge(survey.reader, { ...memory, named: [], anchors: [], hasExisted: false }));
    const isOver = isEnded(ruling) || isEnded(traces[index] && rulingOn(traces[index]));
    verdicts.push({ id: memory.id, commit: survey.commit, anchors, ruling, isGlobal, rank: rankOf(memory, isOver) });
  }
  return verdicts;
}

/** The places of a doc or pull request, with the paths that it names. One that was deleted before it was written is history. */
async function firstSight(
  { reader, fates }: Survey,
  memory: Memory,
): Promise<Pick<Verdict, 'anchors' | 'hasExisted' | 'cited'>> {
  const named = memory.codeTerms
    .map((term) => term.replace(/^\.\/|\/$/g, ''))
    .filter((term) => term.includes('/') || languageOf(term));
  const anchors: Place[] = [];
  let hasExisted = false;
  for (const old of new Set([...memory.anchors.map(({ path }) => path), ...named])) {
    const { path, deleted } = (await reader.code.has(old)) ? { path: old, deleted: undefined } : fates.of(old);
    const isKnown = deleted
      ? Date.parse(deleted) > Date.parse(memory.date) + 24 * 3600 * 1000
      : await reader.code.has(path);
    hasExisted ||= isKnown;
    if (isKnown || !named.includes(old)) anchors.push({ path, symbol: null });
  }
  const cited = memory.sources[0]?.startsWith('doc:')
    ? await valuesCited(reader, `${memory.title} ${memory.text}`, anchors)
    : [];
  return { anchors, hasExisted, cited };
}

/** A note from a branch speaks of that branch's names, so it is followed only from where the default branch has them. */
async function followerOn(
  { repository, store, commit, reader }: Survey,
  base: string | null,
): Promise<Follower | null> {
  const isComparable = base && base !== commit && (await leadsTo(repository, base, commit));
  return isComparable ? followerFrom(repository, store, base, reader) : null;
}

/** Follows a memory's anchors from where they were last seen, and asks the code whether its claims hold. */
export async function followAndJudge(
  reader: Survey['reader'],
  follower: Follower | null,
  memory: Memory,
  last: Pick<Verdict, 'anchors' | 'hasExisted' | 'cited'>,
): Promise<Omit<Verdict, 'id' | 'commit'>> {
  const anchors: Place[] = [];
  const added = layerOf(memory) === 'asserted' ? memory.anchors.slice(last.anchors.length) : [];
  for (const place of placesOf({ anchors: [...last.anchors, ...added] }))
    anchors.push(follower ? await follower.follow(place) : place);
  let hasExisted = last.hasExisted === true || (await isAnyThere(reader, anchors));
  for (const place of follower && !hasExisted ? last.anchors : [])
    hasExisted ||= (await follower?.wasThere(place)) === true;
  const named = layerOf(memory) === 'asserted' ? memory.anchors : last.anchors;
  const ruling = await judge(reader, {
    ...memory,
    cited: last.cited ?? memory.cited,
    named,
    anchors,
    hasExisted: hasExisted && !isOnlyNear(memory),
  });
  const moved = (condition: string): string =>
    named.reduce(
      (text, { path }, index) =>
        text.endsWith(` in ${path}`) ? text.slice(0, -path.length) + anchors[index]?.path : text,
      condition,
    );
  return { anchors, hasExisted, ruling, cited: last.cited?.map(moved), isGlobal: hasConditions(memory) || undefined };
}

/** `changed` are the ids of those whose own content is new, and `traced` the verdicts on commits that are not stored yet. */
export async function judgeMemories(
  survey: Survey,
  memories: Memory[],
  changed: Set<string>,
  traced: Verdict[],
): Promise<Verdict[]> {
  const { store, commit, reader, since } = survey;
  const known = byId(await store.verdicts(memories.map(({ id }) => id)));
  const verdicts = await judgeCommitDecisions(survey, memories.filter(isTraced), known, byId(traced));
  const lastOf = (memory: Memory): Verdict | undefined =>
    layerOf(memory) === 'asserted' || (since && !changed.has(memory.id)) ? known.get(memory.id) : undefined;
  const baseOf = (memory: Memory): string | null => lastOf(memory)?.commit ?? memory.anchors[0]?.fingerprint ?? null;
  for (const [base, same] of groupBy(memories, (memory) => (isTraced(memory) ? [] : [baseOf(memory)]))) {
    const follower = await followerOn(survey, base);
    for (const memory of same) {
      const last =
        lastOf(memory) ??
        (layerOf(memory) === 'asserted' ? { anchors: memory.anchors } : await firstSight(survey, memory));
      const found = await followAndJudge(reader, follower, memory, last);
      verdicts.push({ id: memory.id, commit, ...found, rank: rankOf(memory, isEnded(found.ruling)) });
    }
  }
  return verdicts;
}
