import {
  CancellationScope,
  defineQuery,
  executeChild,
  isCancellation,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import { addTallies, type BuildResult, STEP_LABELS } from '../../memory/build.ts';
import { build } from '../build.ts';
import type { RunJob } from '../jobs.ts';
import { type Order, type ProjectLabel, rootCause, STEPS_QUERY } from './messages.ts';
import { activitiesFor } from './proxy.ts';
import { type runStep, STEP_WORKFLOWS } from './steps.ts';

const stepsQuery = defineQuery<string[]>(STEPS_QUERY);

/** One build, with a child workflow for each step. A ref that fails does not keep the others from being built. */
export async function buildProject(project: ProjectLabel, { refs, full, mode }: Order): Promise<BuildResult> {
  const running = new Set<string>();
  let started = 0;
  setHandler(stepsQuery, () => [...running]);

  const runJob: RunJob = async (job) => {
    const workflowId = `${workflowInfo().workflowId}/${++started}-${job.step}`;
    const staticSummary = `${STEP_LABELS[job.step]} of ${project.name}`;
    running.add(workflowId);
    try {
      return await executeChild<typeof runStep>(STEP_WORKFLOWS[job.step], { workflowId, staticSummary, args: [job] });
    } finally {
      running.delete(workflowId);
    }
  };

  const results: BuildResult[] = [];
  let failure: Error | null = null;
  for (const ref of refs) {
    try {
      results.push(await build(activitiesFor(project.name), runJob, { project: project.id, ref, full, mode }));
    } catch (error) {
      failure = error as Error;
      if (isCancellation(error)) break;
    }
  }
  if (!failure) return { commit: results.at(-1)?.commit ?? null, ...addTallies(...results) };

  const problem = isCancellation(failure) ? 'it was cancelled' : rootCause(failure).message;
  // The store may be what failed. Temporal still has the failure then.
  await CancellationScope.nonCancellable(() => activitiesFor(project.name, 2).recordFailure(project.id, problem)).catch(
    () => undefined,
  );
  throw failure;
}
