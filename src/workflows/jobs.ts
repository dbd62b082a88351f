import type { Activities } from '../activities/activities.ts';
import { addTallies, type Batch, type Progress, type Tally, type View } from '../memory/build.ts';

/** A step that runs in batches, and what it works on. */
export type Job =
  | { step: 'commits' | 'docs'; view: View }
  | { step: 'pulls' | 'issues' | 'extract'; project: string; commit: string | null }
  | { step: 'sessions' | 'handoffs' | 'deduplicate' | 'index' | 'relate'; project: string };

/** Runs a job to its end. Temporal gives each one a child workflow. */
export type RunJob = (job: Job) => Promise<Tally>;

/** Where a job stands. */
export interface JobState {
  done: number;
  tally: Tally;
}

function nextBatch(activities: Activities, job: Job, done: number): Promise<Batch> {
  switch (job.step) {
    case 'commits':
      return activities.ingestCommits(job.view, done);
    case 'docs':
      return activities.ingestDocs(job.view, done);
    case 'pulls':
      return activities.ingestThreads(job.project, 'pr', job.commit, done);
    case 'issues':
      return activities.ingestThreads(job.project, 'issue', job.commit, done);
    case 'sessions':
      return activities.ingestSessions(job.project, done);
    case 'handoffs':
      return activities.wordHandoffs(job.project, done);
    case 'extract':
      return activities.extract(job.project, job.commit, done);
    case 'relate':
      return activities.relate(job.project, done);
    case 'deduplicate':
      return activities.deduplicate(job.project, done);
    case 'index':
      return activities.indexRecords(job.project, done);
  }
}

/** `afterBatch` must wait out any pause that the progress asks for. */
export async function runBatches(
  activities: Activities,
  job: Job,
  afterBatch: (progress: Progress, state: JobState) => Promise<void>,
  from: JobState = { done: 0, tally: addTallies() },
): Promise<Tally> {
  for (let state = from; ; ) {
    const { tally, ...position } = await nextBatch(activities, job, state.done);
    state = { done: position.done, tally: addTallies(state.tally, tally) };
    await afterBatch({ step: job.step, ...position }, state);
    if (position.done >= position.total) return state.tally;
  }
}
