import type { Batch, BuildPlan, BuildRequest, View } from '../memory/build.ts';
import { compilePack, recordBuild } from './compile.ts';
import type { ProjectContext } from './context.ts';
import { deduplicate } from './deduplicate.ts';
import { finishView } from './finish-view.ts';
import { indexRecords } from './index-records.ts';
import { ingestCommits } from './ingest-commits.ts';
import { ingestDocs } from './ingest-docs.ts';
import { planBuild } from './plan.ts';

/** Each is safe to repeat, and takes and returns only ids, counts and cursors. */
export interface Activities {
  planBuild(request: BuildRequest): Promise<BuildPlan>;
  ingestCommits(view: View, done: number): Promise<Batch>;
  ingestDocs(view: View, done: number): Promise<Batch>;
  finishView(view: View): Promise<void>;
  deduplicate(project: string, done: number): Promise<Batch>;
  compilePack(project: string): Promise<void>;
  indexRecords(project: string, done: number): Promise<Batch>;
  recordBuild(project: string, commit: string | null): Promise<void>;
}

export function createActivities(contextOf: (project: string) => Promise<ProjectContext>): Activities {
  return {
    planBuild: async (request) => planBuild(await contextOf(request.project), request),
    ingestCommits: async (view, done) => ingestCommits(await contextOf(view.project), view, done),
    ingestDocs: async (view, done) => ingestDocs(await contextOf(view.project), view, done),
    finishView: async (view) => finishView(await contextOf(view.project), view),
    deduplicate: async (project, done) => deduplicate(await contextOf(project), done),
    compilePack: async (project) => compilePack(await contextOf(project)),
    indexRecords: async (project, done) => indexRecords(await contextOf(project), done),
    recordBuild: async (project, commit) => recordBuild(await contextOf(project), commit),
  };
}
