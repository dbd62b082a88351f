import type { Activities } from '../activities/activities.ts';
import {
  addTallies,
  type Batch,
  type BatchedStep,
  type BuildRequest,
  type BuildResult,
  type Progress,
  type Tally,
  type View,
} from '../memory/build.ts';

/** A step that runs in batches, and what it works on. */
export type Job =
  { step: 'commits' | 'docs'; view: View } | { step: Exclude<BatchedStep, 'commits' | 'docs'>; project: string };

/** Runs a job to its end. Temporal gives each one a child workflow. */
export type RunJob = (job: Job) => Promise<Tally>;

export function nextBatch(activities: Activities, job: Job, done: number): Promise<Batch> {
  switch (job.step) {
    case 'commits':
      return activities.ingestCommits(job.view, done);
    case 'docs':
      return activities.ingestDocs(job.view, done);
    case 'deduplicate':
      return activities.deduplicate(job.project, done);
    case 'index':
      return activities.indexRecords(job.project, done);
  }
}

/** Where a job stands. */
export interface JobState {
  done: number;
  tally: Tally;
}

export async function runBatches(
  activities: Activities,
  job: Job,
  afterBatch: (progress: Progress, state: JobState) => void | Promise<void>,
  from: JobState = { done: 0, tally: addTallies() },
): Promise<Tally> {
  for (let state = from; ; ) {
    const { done, total, tally } = await nextBatch(activities, job, state.done);
    state = { done, tally: addTallies(state.tally, tally) };
    await afterBatch({ step: job.step, done, total }, state);
    if (done >= total) return state.tally;
  }
}

/** Waits for every job even if one fails, so that nothing still writes once the build has ended. */
async function together(jobs: Promise<Tally>[]): Promise<Tally[]> {
  await Promise.allSettled(jobs);
  return Promise.all(jobs);
}

export async function build(activities: Activities, runJob: RunJob, request: BuildRequest): Promise<BuildResult> {
  const { project } = request;
  const { commit, views } = await activities.planBuild(request);
  const tallies: Tally[] = [];
  for (const view of views) {
    tallies.push(...(await together([runJob({ step: 'commits', view }), runJob({ step: 'docs', view })])));
    await activities.finishView(view);
  }
  tallies.push(await runJob({ step: 'deduplicate', project }));
  await activities.compilePack(project);
  await runJob({ step: 'index', project });
  await activities.recordBuild(project, commit);
  return { commit, ...addTallies(...tallies) };
}
