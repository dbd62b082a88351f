import { continueAsNew, defineQuery, setCurrentDetails, setHandler, sleep, workflowInfo } from '@temporalio/workflow';
import { type Progress, progressText, STEP_LABELS, type Tally } from '../../memory/build.ts';
import { type Job, type JobState, runBatches } from '../jobs.ts';
import { PROGRESS_QUERY } from './messages.ts';
import { activitiesFor } from './proxy.ts';

const progressQuery = defineQuery<Progress | null>(PROGRESS_QUERY);

/** Keeps a history short enough to read, and far from Temporal's limit. */
const BATCHES_A_RUN = 40;

/** Each kind of step is exported under a name of its own, which the Temporal UI shows. */
export async function runStep(job: Job, from?: JobState): Promise<Tally> {
  let latest: Progress | null = null;
  let batches = 0;
  setHandler(progressQuery, () => latest);
  const afterBatch = async (progress: Progress, state: JobState): Promise<void> => {
    latest = { note: latest?.note, ...progress };
    setCurrentDetails(progressText(progress));
    if (progress.pauseMs) await sleep(progress.pauseMs, { summary: 'Waiting out a rate limit' });
    const isLong = ++batches >= BATCHES_A_RUN || workflowInfo().continueAsNewSuggested;
    if (isLong && progress.done < progress.total) await continueAsNew<typeof runStep>(job, state);
  };
  return runBatches(activitiesFor(STEP_LABELS[job.step]), job, afterBatch, from);
}

export const STEP_WORKFLOWS: Record<Job['step'], string> = {
  commits: 'readCommits',
  docs: 'readDocs',
  pulls: 'readPullRequests',
  issues: 'readIssues',
  sessions: 'readSessions',
  handoffs: 'wordHandoffs',
  deduplicate: 'findDecisions',
  index: 'updateIndex',
  extract: 'extractWithModel',
  relate: 'compareWithModel',
};
