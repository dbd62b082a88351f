import type { Batch, BuildMode, BuildPlan, BuildRequest, View } from '../memory/build.ts';
import type { ThreadKind } from '../memory/sources/thread-sources.ts';
import { verify } from './anchoring/verify.ts';
import { recordAttempt, recordBuild } from './build-log.ts';
import { compilePack } from './compile.ts';
import type { ContextOf, ProjectContext } from './context.ts';
import { deduplicate } from './deduplicate.ts';
import { finishView } from './finish-view.ts';
import { indexRecords } from './index-records.ts';
import { ingestCommits } from './ingest-commits.ts';
import { ingestDocs } from './ingest-docs.ts';
import { extract } from './model/extract.ts';
import { relate } from './model/relate.ts';
import { planBuild } from './plan.ts';
import { wordHandoffs } from './sessions/handoffs.ts';
import { ingestSessions } from './sessions/ingest-sessions.ts';
import { tidy } from './sessions/tidy.ts';

/** Each is safe to repeat, and takes and returns only ids, counts and cursors. */
export interface Activities {
  planBuild(request: BuildRequest): Promise<BuildPlan>;
  ingestCommits(view: View, done: number): Promise<Batch>;
  ingestDocs(view: View, done: number): Promise<Batch>;
  finishView(view: View): Promise<void>;
  ingestThreads(project: string, kind: ThreadKind, commit: string | null, done: number): Promise<Batch>;
  ingestSessions(project: string, done: number): Promise<Batch>;
  wordHandoffs(project: string, done: number): Promise<Batch>;
  tidy(project: string, isForced: boolean): Promise<void>;
  deduplicate(project: string, done: number): Promise<Batch>;
  extract(project: string, commit: string | null, done: number): Promise<Batch>;
  relate(project: string, done: number): Promise<Batch>;
  verify(project: string, views: View[], full: boolean): Promise<boolean>;
  compilePack(project: string): Promise<void>;
  indexRecords(project: string, done: number): Promise<Batch>;
  recordBuild(project: string, commit: string | null, derived: BuildMode | null): Promise<void>;
  recordFailure(project: string, problem: string): Promise<void>;
}

export function createActivities(contextOf: ContextOf): Activities {
  const viewing = ({ project, commit, base }: View): Promise<ProjectContext> => contextOf(project, [commit, base]);
  return {
    planBuild: async (request) => planBuild(await contextOf(request.project, 'newest'), request),
    ingestCommits: async (view, done) => ingestCommits(await viewing(view), view, done),
    ingestDocs: async (view, done) => ingestDocs(await viewing(view), view, done),
    finishView: async (view) => finishView(await viewing(view), view),
    ingestThreads: async (project, kind, commit, done) =>
      (await import('./ingest-threads.ts')).ingestThreads(await contextOf(project, [commit]), kind, commit, done),
    ingestSessions: async (project, done) => ingestSessions(await contextOf(project), done),
    wordHandoffs: async (project, done) => wordHandoffs(await contextOf(project), done),
    tidy: async (project, isForced) => tidy(await contextOf(project), isForced),
    deduplicate: async (project, done) => deduplicate(await contextOf(project), done),
    extract: async (project, commit, done) => extract(await contextOf(project, [commit]), commit, done),
    relate: async (project, done) => relate(await contextOf(project), done),
    verify: async (project, views, full) =>
      verify(
        await contextOf(
          project,
          views.map(({ commit }) => commit),
        ),
        views,
        full,
      ),
    compilePack: async (project) => compilePack(await contextOf(project)),
    indexRecords: async (project, done) => indexRecords(await contextOf(project), done),
    recordBuild: async (project, commit, derived) => recordBuild(await contextOf(project), commit, derived),
    recordFailure: async (project, problem) => recordAttempt(await contextOf(project), problem),
  };
}
