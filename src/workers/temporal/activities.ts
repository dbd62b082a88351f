import { ApplicationFailure, Context } from '@temporalio/activity';
import { createActivities } from '../../activities/activities.ts';
import { withLease } from '../../activities/lease.ts';
import { BrainError, messageOf } from '../../memory/errors.ts';
import type { Storage } from '../../memory/ports.ts';
import { redact } from '../../memory/redaction/redact.ts';
import { truncate } from '../../memory/text.ts';
import type { WorkerActivities } from '../../workflows/temporal/proxy.ts';
import { mirrorContexts } from './contexts.ts';
import { triggerBuild } from './trigger.ts';

const HEARTBEAT_MS = 2000;
/** An error of an unknown kind may be a passing one, but is more likely a fault of ours. */
const ATTEMPTS_AT_UNKNOWN = 3;

/** Only the redacted message goes into the history: no stack and no cause, which may hold content. */
async function failureOf(error: unknown, attempt: number): Promise<ApplicationFailure> {
  const [message = ''] = await redact([messageOf(error)]);
  const type = error instanceof BrainError ? error.kind : 'unexpected';
  const nonRetryable = type === 'unexpected' ? attempt >= ATTEMPTS_AT_UNKNOWN : type !== 'outage';
  return Object.assign(ApplicationFailure.create({ message: truncate(message, 1000), type, nonRetryable }), {
    stack: '',
  });
}

/** The heartbeat carries the batch's cursor, and is how Temporal notices a dead worker or passes on a cancellation. */
function supervised(activity: (...args: unknown[]) => Promise<unknown>, log: (line: string) => void): typeof activity {
  return async (...args) => {
    const context = Context.current();
    const beat = (): void => context.heartbeat({ cursor: args.findLast((each) => typeof each === 'number') ?? null });
    const started = Date.now();
    const timer = setInterval(beat, HEARTBEAT_MS);
    try {
      const result = await activity(...args);
      const { workflowExecution, activityType } = context.info;
      log(
        `${new Date().toISOString()} ${workflowExecution?.workflowId} ${activityType} took ${Date.now() - started} ms`,
      );
      context.cancellationSignal.throwIfAborted();
      return result;
    } catch (error) {
      context.cancellationSignal.throwIfAborted();
      throw await failureOf(error, context.info.attempt);
    } finally {
      clearInterval(timer);
    }
  };
}

export function workerActivities(storage: Storage, log: (line: string) => void): WorkerActivities {
  const contextOf = mirrorContexts(storage);
  const steps = createActivities(contextOf);
  /** `brain forget` and `brain reindex` do these steps too, outside Temporal. */
  const leased =
    <Result>(step: (project: string, done: number) => Promise<Result>): typeof step =>
    async (project, done) =>
      withLease(
        (await storage.open(project)).store,
        'build',
        () => undefined,
        () => step(project, done),
      );

  const activities: WorkerActivities = {
    ...steps,
    deduplicate: leased(steps.deduplicate),
    indexRecords: leased(steps.indexRecords),
    async triggerBuild(id, mode) {
      const { client, info } = Context.current();
      const { project, store } = await contextOf(id);
      return (await triggerBuild(client, info.taskQueue, project, store, { ref: null, full: false, mode })).writer
        .workflowId;
    },
  };
  return Object.fromEntries(
    Object.entries(activities).map(([name, activity]) => [name, supervised(activity, log)]),
  ) as unknown as WorkerActivities;
}
