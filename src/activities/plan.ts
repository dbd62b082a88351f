import { hostname } from 'node:os';
import {
  branchNameOf,
  commitDate,
  defaultBranch,
  isAncestor,
  mergeBase,
  resolveCommit,
  shallowBoundary,
} from '../adapters/git/refs.ts';
import { currentBranch } from '../adapters/git/repository.ts';
import type { BuildPlan, BuildRequest, View } from '../memory/build.ts';
import { unique } from '../memory/collections.ts';
import { BrainError } from '../memory/errors.ts';
import { shortHash } from '../memory/ids.ts';
import { ago, LIVE_MS } from '../memory/sessions/journal.ts';
import { mayDerive, recordAttempt } from './build-log.ts';
import type { ProjectContext } from './context.ts';
import { type HistoryCursor, historyKey, recipeOf, threadsKey } from './cursors.ts';
import { MODEL_HEALTH } from './model/health.ts';
import { TRANSCRIPTS_ROUND } from './sessions/ingest-sessions.ts';

const DETACHED = 'HEAD';

type Line = Pick<View, 'branch' | 'commit' | 'base'>;

/** Every mirror is fetched before a build, so they all count as one clone. */
function cloneOf({ repository, isMirror }: ProjectContext): string {
  return isMirror ? 'mirror' : shortHash(hostname(), repository.commonDir);
}

/** An old checkout or a clone that has not fetched must not take the shared view back in time. */
async function sharedCommit(context: ProjectContext, wanted: string, trunk: string): Promise<string | null> {
  const { repository, store } = context;
  const cursor = await store.state<HistoryCursor>(historyKey(null));
  if (!cursor?.commit || cursor.commit === wanted) return wanted;
  const isOwn = cursor.clone === cloneOf(context);
  if (!(await resolveCommit(repository, cursor.commit))) {
    return isOwn || cursor.date <= (await commitDate(repository, wanted)) ? wanted : null;
  }
  if (!(await isAncestor(repository, wanted, cursor.commit))) return wanted;
  const wasReset = isOwn && !(await isAncestor(repository, cursor.commit, trunk));
  return wasReset ? wanted : cursor.commit;
}

async function linesToRead(context: ProjectContext, ref: string | null, commit: string | null): Promise<Line[]> {
  const { repository, settings, isMirror } = context;
  const preferred = settings.defaultBranch ?? (isMirror && commit ? currentBranch(repository) : null);
  // In a user's bare repository no ref is unmerged work: the one that was built last counts.
  const trunk = isMirror || !repository.bare ? await defaultBranch(repository, preferred) : null;
  if (!trunk) return commit ? [{ branch: null, commit, base: null }] : [];

  const branch =
    ref === null ? (isMirror ? trunk.name : currentBranch(repository)) : await branchNameOf(repository, ref);
  const base = commit === trunk.commit ? commit : commit && (await mergeBase(repository, commit, trunk.commit));
  // A named revision or a detached checkout asks for that point in history, and a branch for the present.
  const wanted = ref === null && branch !== null ? trunk.commit : base;
  const shared = wanted && (await sharedCommit(context, wanted, trunk.commit));
  const lines: Line[] = shared ? [{ branch: null, commit: shared, base: null }] : [];
  if (commit && commit !== base) lines.push({ branch: branch ?? DETACHED, commit, base: base ?? trunk.commit });
  return lines;
}

/** The tip of the last build, if every step can count on it. Another worker's mirror may lack one that was cut off. */
async function usableTip(
  { repository, isMirror }: ProjectContext,
  tip: string | null,
  commit: string,
): Promise<string | null> {
  const known = tip && (await resolveCommit(repository, tip));
  return known && (!isMirror || (await isAncestor(repository, known, commit))) ? known : null;
}

/** Notes that the line is being read, and works out how much of it is new. */
async function startView(context: ProjectContext, request: BuildRequest, line: Line): Promise<View> {
  const { repository, store, settings } = context;
  const key = historyKey(line.branch);
  const [stored, cutAt] = await Promise.all([store.state<HistoryCursor>(key), shallowBoundary(repository)]);
  const boundary = shortHash(...cutAt);
  const clone = cloneOf(context);
  const cursor = stored ?? { commit: null, started: [], date: '', clone, recipe: recipeOf(settings), boundary };
  await store.write({ state: { [key]: { ...cursor, started: unique([...cursor.started, line.commit]) } } });

  const reread = request.full || cursor.recipe !== recipeOf(settings);
  const known = cursor.commit === line.commit ? cursor.commit : await usableTip(context, cursor.commit, line.commit);
  const wasRewritten = cursor.commit !== null && !known && cursor.clone === clone;
  return {
    project: request.project,
    ...line,
    since: known && !reread && cursor.boundary === boundary ? [known] : [],
    reread,
    sweep: cutAt.length === 0 && (request.full || wasRewritten),
  };
}

function sessionsPlan({ settings, isMirror }: ProjectContext): Pick<BuildPlan, 'readsSessions' | 'wordsHandoffs'> {
  const readsSessions = settings.capture && (!isMirror || settings.transcripts !== null);
  return { readsSessions, wordsHandoffs: readsSessions && settings.model !== 'none' };
}

/** It runs after every turn, so the model reads only when a handoff is due, and while someone is still at work. */
function planSessions(context: ProjectContext): BuildPlan {
  const isDue =
    context
      .journal?.(true)
      ?.sessions(ago(LIVE_MS))
      .some(({ handoff, isEnded }) => handoff?.isDue && !isEnded) ?? false;
  return {
    commit: null,
    views: [],
    readsGitHub: false,
    ...sessionsPlan(context),
    usesModel: isDue && context.settings.model !== 'none',
    mayDerive: true,
  };
}

export async function planBuild(context: ProjectContext, request: BuildRequest): Promise<BuildPlan> {
  context.journal?.(true)?.startRun();
  if (request.mode === 'sessions') return planSessions(context);
  const tip = (context.isMirror && context.settings.defaultBranch) || 'HEAD';
  const commit = await resolveCommit(context.repository, request.ref ?? tip);
  if (request.ref !== null && !commit) {
    throw new BrainError('usage', `"${request.ref}" is not a commit, branch or tag of this repository.`);
  }
  await recordAttempt(context, null);
  const views: View[] = [];
  for (const line of await linesToRead(context, request.ref, commit))
    views.push(await startView(context, request, line));
  const { store, settings } = context;
  if (request.full) await store.write({ state: { [MODEL_HEALTH]: null, [TRANSCRIPTS_ROUND]: ago(0) } });
  if (views.some(({ reread }) => reread))
    await store.write({ state: { [threadsKey('pr')]: null, [threadsKey('issue')]: null } });
  return {
    commit: commit ?? views[0]?.commit ?? null,
    views,
    readsGitHub: settings.github,
    ...sessionsPlan(context),
    usesModel: settings.model !== 'none',
    mayDerive: await mayDerive(store, request.mode),
  };
}

/** The cursor of a view that has been read to its end. */
export async function finishedCursor(context: ProjectContext, view: View): Promise<HistoryCursor> {
  const { repository, settings } = context;
  const [date, cutAt] = await Promise.all([commitDate(repository, view.commit), shallowBoundary(repository)]);
  const boundary = shortHash(...cutAt);
  return { commit: view.commit, started: [], date, clone: cloneOf(context), recipe: recipeOf(settings), boundary };
}
