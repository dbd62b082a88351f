import { CommitCode } from '../../adapters/git/commit-code.ts';
import { leadsTo, resolveCommit } from '../../adapters/git/refs.ts';
import type { View } from '../../memory/build.ts';
import { Fates } from '../../memory/code/fates.ts';
import { digestKey, lineHash } from '../../memory/code/lines.ts';
import { byId, unique } from '../../memory/collections.ts';
import { tombstoneKey } from '../../memory/forgetting.ts';
import { shortHash } from '../../memory/ids.ts';
import { EVERYWHERE, enclosing } from '../../memory/links.ts';
import type { Changes, QueuedTask, Store } from '../../memory/ports.ts';
import type { Verdict } from '../../memory/records.ts';
import { isCheckable } from '../../memory/standing.ts';
import type { ProjectContext } from '../context.ts';
import { type HistoryCursor, historyKey } from '../cursors.ts';
import { writeUnlessForgotten } from '../guarded.ts';
import { scanIds } from '../scan.ts';
import { readerAt } from '../view-reader.ts';
import { joinMergedBranches, watchBranch } from './branches.ts';
import { cardsOf } from './cards.ts';
import { judgeMemories } from './judge-memories.ts';
import { tracingFilter } from './replay.ts';
import { type Survey, VERIFIED, type Verified } from './survey.ts';
import { SymbolReader, symbolsKey } from './symbol-reader.ts';
import { traceBranch, traceCommits } from './trace-commits.ts';
import { finishedFollowups } from './waiting.ts';

const WRITTEN_AT_ONCE = 2000;

async function surveyOf(context: ProjectContext, now: Verified, last: Verified | null): Promise<Survey> {
  const { repository, store } = context;
  const { commit } = now;
  const view = readerAt(context, commit);
  const isUsable = last?.recipe === now.recipe && (await leadsTo(repository, last.commit, commit));
  const paths =
    isUsable && last.commit !== commit ? (await view.code.changesFrom(last.commit)).paths : new Set<string>();
  const since = isUsable ? { commit: last.commit, paths } : null;
  return {
    repository,
    store,
    commit,
    since,
    reader: new SymbolReader(view.code, store),
    filter: tracingFilter(await view.filter()),
    fates: new Fates(),
  };
}

async function affectedIds({ store, since }: Survey, isFirst: boolean): Promise<string[]> {
  if (since)
    return since.paths.size > 0
      ? (await store.verdictsAt([EVERYWHERE, ...unique([...since.paths].flatMap(enclosing))])).map(({ id }) => id)
      : [];
  const ids: string[] = [];
  if (!isFirst) for await (const page of scanIds(store)) ids.push(...page);
  return ids;
}

function writeVerdicts(store: Store, verdicts: Verdict[], rest: Changes = {}): Promise<void> {
  return writeUnlessForgotten(store, async (forgotten, forgettings) => {
    const alive =
      forgettings > 0 ? byId(await store.memories(verdicts.filter(({ traced }) => !traced).map(({ id }) => id))) : null;
    const isKept = ({ id, traced }: Verdict): boolean =>
      traced ? !forgotten.has(tombstoneKey.source(`commit:${traced.sha}`)) : (alive?.has(id) ?? true);
    return { changes: { ...rest, verdicts: verdicts.filter(isKept) }, result: undefined };
  });
}

/** Traces that have been carried forward are stored with their commit, or not at all. A first pass can start again. */
async function storeAll(
  { store, since, commit, reader, filter }: Survey,
  verdicts: Verdict[],
  now: Verified,
  finish: QueuedTask[],
): Promise<void> {
  const cards = await cardsOf(
    store,
    reader,
    verdicts.flatMap(({ anchors }) => anchors),
    { lists: filter.lists, isAnew: !since },
  );
  const size = since ? Number.POSITIVE_INFINITY : WRITTEN_AT_ONCE;
  for (let start = size; start < verdicts.length; start += size)
    await writeVerdicts(store, verdicts.slice(start, start + size), { state: { [VERIFIED]: { commit, recipe: '' } } });
  const state: Record<string, unknown> = { ...cards, ...reader.learned, [VERIFIED]: now };
  for (const path of since?.paths ?? [])
    if (!(await reader.code.has(path))) Object.assign(state, { [symbolsKey(path)]: null, [digestKey(path)]: null });
  const main = unique(
    verdicts
      .flatMap(({ anchors }) => anchors.filter(({ symbol }, index) => symbol || index === 0))
      .map(({ path }) => path),
  );
  for await (const [path, text] of reader.code.texts(main)) state[digestKey(path)] = lineHash(text);
  if (since?.commit !== commit || verdicts.length + finish.length > 0)
    await writeVerdicts(store, verdicts.slice(0, size), { state, finish });
}

/** Brings the verdicts up to the default branch's last built commit. True if sources changed, as their branch has merged. */
export async function verify(context: ProjectContext, views: View[], full: boolean): Promise<boolean> {
  const { store, repository } = context;
  const [cursor, last, tasks] = await Promise.all([
    store.state<HistoryCursor>(historyKey(null)),
    store.state<Verified>(VERIFIED),
    store.queued('verify'),
  ]);
  const commit = cursor?.commit;
  if (!commit || !(await resolveCommit(repository, commit))) return false;
  const now = { commit, recipe: shortHash(cursor.recipe, cursor.boundary) };
  const survey = await surveyOf(context, now, full ? null : last);

  const changed = new Set(tasks.map(({ id }) => id));
  const memories = (await store.memories(unique([...changed, ...(await affectedIds(survey, last === null))]))).filter(
    (memory) => isCheckable(memory) && memory.branches.length === 0,
  );
  const traced = await traceCommits(survey);
  const judged = await judgeMemories(survey, memories, changed, traced);
  const verdicts = byId([...judged, ...(await finishedFollowups(context, commit, judged)), ...traced]);
  await storeAll(survey, [...verdicts.values()], now, tasks);

  for (const view of views) {
    if (view.branch === null) continue;
    await writeVerdicts(store, await traceBranch(survey, view));
    await watchBranch(survey, {
      name: view.branch,
      tip: view.commit,
      trunk: commit,
      code: new CommitCode(repository, view.commit),
    });
  }
  return (await joinMergedBranches(survey)) > 0;
}
