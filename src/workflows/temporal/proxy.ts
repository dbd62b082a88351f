import { ActivityCancellationType, proxyActivities } from '@temporalio/workflow';
import type { Activities } from '../../activities/activities.ts';
import type { BuildMode } from '../../memory/build.ts';

export interface WorkerActivities extends Activities {
  triggerBuild(project: string, mode: BuildMode): Promise<string>;
}

/** An outage is retried for about a quarter of an hour. The worker marks every other failure as final. */
export function activitiesFor(summary: string, maximumAttempts: number = 60): WorkerActivities {
  return proxyActivities<WorkerActivities>({
    summary,
    startToCloseTimeout: '2 hours',
    heartbeatTimeout: '30 seconds',
    retry: { initialInterval: '1 second', maximumInterval: '15 seconds', maximumAttempts },
    // The next build must not start while a batch of a cancelled one still writes.
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
  });
}
