import { listCommits } from '../../adapters/git/refs.ts';
import type { View } from '../../memory/build.ts';
import { rulingOn } from '../../memory/code/survival.ts';
import { traceOf } from '../../memory/code/trace.ts';
import { Tracer } from '../../memory/code/tracer.ts';
import { byId } from '../../memory/collections.ts';
import { commitId } from '../../memory/ids.ts';
import { traceKey } from '../../memory/links.ts';
import type { Trace, Verdict } from '../../memory/records.ts';
import { changesOf, findCopies, reconcile } from './replay.ts';
import type { Survey } from './survey.ts';

/** Older commits are traced only when `brain verify` asks about them. This bounds a build's memory. */
const MOST_TRACED = 100_000;
const MANY_COMMITS = 10_000;

function verdictOf(commit: string, sha: string, trace: Trace, isUnmerged?: true): Verdict {
  return { id: commitId(sha), commit, anchors: [], traced: { sha, trace, isUnmerged } };
}

function holds(trace: Trace): boolean {
  return rulingOn(trace)?.status === 'current';
}

/** Carries the stored traces through the new commits, and starts one for each of those. Gives the verdicts that changed. */
export async function traceCommits({
  repository,
  store,
  commit,
  since,
  reader,
  filter,
  fates,
}: Survey): Promise<Verdict[]> {
  if (since?.commit === commit) return [];
  const shas = (await listCommits(repository, [commit], since ? [since.commit] : [])).slice(-MOST_TRACED);
  // Left alone, V8 lets the heap grow to four times what the traces keep alive.
  if (shas.length > MANY_COMMITS) (await import('node:v8')).setFlagsFromString('--heap-growing-percent=25');
  const tracer = new Tracer();
  const loaded = new Set<string>();
  const held: Trace[] = [];
  const load = async (paths: string[]): Promise<void> => {
    const keys = paths.filter((path) => !loaded.has(path) && loaded.add(path)).map(traceKey);
    for (const { traced } of keys.length > 0 ? await store.verdictsAt(keys) : []) {
      if (!traced || tracer.traces.has(traced.sha)) continue;
      tracer.add(traced.sha, traced.trace);
      if (holds(traced.trace)) held.push(traced.trace);
    }
  };
  if (since) await load([...since.paths]);
  for await (const [change, { landed }] of changesOf(repository, shas, filter)) {
    if (since) await load(change.files.map(({ oldPath }) => oldPath));
    tracer.apply(change);
    tracer.add(change.name, traceOf(change));
    tracer.altered.add(change.name);
    fates.note(change, landed);
  }
  const corrected = await reconcile(reader.code, [...tracer.traces.values()], (path) => !since || loaded.has(path));
  // The tracer knows the copies that these commits made, and no earlier ones.
  await findCopies(
    reader.code,
    held.filter((trace) => !holds(trace)),
    filter,
  );
  return [...tracer.traces].flatMap(([sha, trace]) =>
    tracer.altered.has(sha) || corrected.has(trace) ? [verdictOf(commit, sha, trace)] : [],
  );
}

/** Traces the commits of an unmerged branch up to its tip. No other branch is affected by them. */
export async function traceBranch({ repository, store, filter }: Survey, { commit, base }: View): Promise<Verdict[]> {
  const shas = (await listCommits(repository, [commit], base ? [base] : [])).slice(-MOST_TRACED);
  const known = byId(await store.verdicts(shas.map(commitId)));
  if (shas.every((sha) => known.get(commitId(sha))?.commit === commit)) return [];
  const tracer = new Tracer();
  for await (const [change] of changesOf(repository, shas, filter)) {
    tracer.apply(change);
    const { traced } = known.get(commitId(change.name)) ?? {};
    // One that was squashed into the default branch is followed there.
    if (!traced || traced.isUnmerged) tracer.add(change.name, traceOf(change));
  }
  return [...tracer.traces].map(([sha, trace]) => verdictOf(commit, sha, trace, true));
}
