import { listCommits, mergeBase, resolveCommit, shallowBoundary } from '../adapters/git/refs.ts';
import type { View } from '../memory/build.ts';
import { unique } from '../memory/collections.ts';
import { commitId, sourceId } from '../memory/ids.ts';
import type { Source } from '../memory/records.ts';
import type { ProjectContext } from './context.ts';
import { type HistoryCursor, historyKey } from './cursors.ts';
import { writeUnlessForgotten } from './guarded.ts';
import { finishedCursor } from './plan.ts';
import { scanIds } from './scan.ts';
import { leaving, sourceChanges } from './source-changes.ts';

/** The commits that earlier builds of the view reached and that a rebase or reset has since cut off. */
async function cutOffCommits({ repository, store }: ProjectContext, view: View): Promise<Source[]> {
  const cursor = await store.state<HistoryCursor>(historyKey(view.branch));
  const oldTips: string[] = [];
  for (const tip of unique([cursor?.commit, ...(cursor?.started ?? [])])) {
    if (!tip || tip === view.commit || !(await resolveCommit(repository, tip))) continue;
    // In a shallow clone, tips with no common ancestor may be joined by history that it lacks.
    const isShallow = (await shallowBoundary(repository)).length > 0;
    if (!isShallow || (await mergeBase(repository, tip, view.commit))) oldTips.push(tip);
  }
  const shas = oldTips.length > 0 ? await listCommits(repository, oldTips, [view.commit]) : [];
  return store.sources(shas.map(commitId));
}

async function unreachableCommits({ repository, store }: ProjectContext, view: View): Promise<Source[]> {
  const reachable = new Set((await listCommits(repository, [view.commit], [])).map(commitId));
  const found: Source[] = [];
  for await (const ids of scanIds(store)) {
    const sources = await store.sources(ids.filter((id) => !reachable.has(id)));
    found.push(
      ...sources.filter((source) => source.kind === 'commit' && !reachable.has(sourceId(source.squashedInto ?? ''))),
    );
  }
  return found;
}

/** Withdraws the commits that have left a view's history, and moves its cursor. */
export async function finishView(context: ProjectContext, view: View): Promise<void> {
  const { store } = context;
  const state = { [historyKey(view.branch)]: await finishedCursor(context, view) };
  await writeUnlessForgotten(store, async () => {
    const lost = await (view.sweep ? unreachableCommits : cutOffCommits)(context, view);
    const revisions = lost.map((source) => leaving(source, view.branch, 'its commit is no longer in the history'));
    return { changes: { ...(await sourceChanges(store, revisions)), state }, result: null };
  });
}
