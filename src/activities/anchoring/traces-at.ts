import { CommitCode } from '../../adapters/git/commit-code.ts';
import { readCommits } from '../../adapters/git/commits.ts';
import { commonAncestor, leadsTo, listCommits } from '../../adapters/git/refs.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import { Change } from '../../memory/code/change.ts';
import type { DiffFilter } from '../../memory/code/port.ts';
import { rulingOn } from '../../memory/code/survival.ts';
import { traceOf } from '../../memory/code/trace.ts';
import { Tracer } from '../../memory/code/tracer.ts';
import { commitId } from '../../memory/ids.ts';
import type { Store } from '../../memory/ports.ts';
import type { Trace } from '../../memory/records.ts';
import { isEnded } from '../../memory/standing.ts';
import { changesOf, findCopies, reconcile } from './replay.ts';
import { verifiedCommit } from './survey.ts';

/** A merge has no diff of its own, so what it brought to its first parent stands for one. */
async function mergeTraces(repository: Repository, shas: string[], filter: DiffFilter): Promise<[string, Trace][]> {
  const traces: [string, Trace][] = [];
  for (const {
    sha,
    message,
    parents: [parent],
  } of await readCommits(repository, shas, filter)) {
    if (parent)
      traces.push([
        sha,
        traceOf(new Change(sha, message, await new CommitCode(repository, sha).diffFrom(parent, filter))),
      ]);
  }
  return traces;
}

/**
 * The traces of these commits as they stand at `target`, leaving out those that are not in its history. Stored traces
 * are used where the last verification led towards it. Nothing is stored.
 */
export async function tracesAt(
  repository: Repository,
  store: Store,
  target: string,
  shas: string[],
  filter: DiffFilter,
): Promise<Map<string, Trace>> {
  if (shas.length === 0) return new Map();
  const tracer = new Tracer();
  const verified = await verifiedCommit(store);
  const leadsThere = verified !== null && (await leadsTo(repository, verified, target));
  const stored = (leadsThere ? await store.verdicts(shas.map(commitId)) : []).flatMap(({ traced }) =>
    traced && !traced.isUnmerged ? [traced] : [],
  );
  const known = new Set(stored.map(({ sha }) => sha));
  const unknown = new Set(shas.filter((sha) => !known.has(sha)));
  const later = verified && leadsThere ? await listCommits(repository, [target], [verified]) : [];
  if (later.length === 0 && unknown.size === 0) return new Map(stored.map(({ sha, trace }) => [sha, trace]));

  const start = unknown.size > 0 ? await commonAncestor(repository, [target, ...unknown]) : null;
  const floor = start ? [`${start}^@`] : [];
  const reached = new Set(unknown.size > 0 ? await listCommits(repository, [target], floor, 'all') : []);
  const isLater = new Set(later);
  const all = unknown.size > 0 ? await listCommits(repository, [target], floor) : [];
  const earlier = all.filter((sha) => !isLater.has(sha));
  const plain = new Set(all);
  const merges = [...unknown].filter((sha) => reached.has(sha) && !plain.has(sha));
  for (const [sha, trace] of await mergeTraces(repository, merges, filter)) tracer.add(sha, trace);

  const replay = async (commits: string[]): Promise<void> => {
    for await (const [change] of changesOf(repository, commits, filter)) {
      tracer.apply(change);
      if (unknown.has(change.name)) tracer.add(change.name, traceOf(change));
    }
  };
  await replay(earlier);
  for (const { sha, trace } of stored) tracer.add(sha, trace);
  await replay(later);
  const code = new CommitCode(repository, target);
  const touched = [...tracer.traces].flatMap(([sha, trace]) =>
    unknown.has(sha) || tracer.altered.has(sha) ? [trace] : [],
  );
  await reconcile(code, touched);
  await findCopies(
    code,
    touched.filter((trace) => isEnded(rulingOn(trace))),
    filter,
  );
  return tracer.traces;
}
