import { join } from 'node:path';
import { DefaultLogger, makeTelemetryFilterString, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { openStorage } from '../../adapters/deployment.ts';
import { messageOf } from '../../memory/errors.ts';
import { workerActivities } from './activities.ts';
import { temporalSettings, unreachable } from './connection.ts';

interface WorkerOptions {
  concurrency: number;
  verbose: boolean;
  log(line: string): void;
}

/** Runs builds until SIGINT or SIGTERM, then finishes the batches that it has begun. */
export async function runWorker({ concurrency, verbose, log }: WorkerOptions): Promise<void> {
  const settings = temporalSettings();
  const { namespace, taskQueue } = settings;
  const storage = await openStorage();
  Runtime.install({
    logger: new DefaultLogger('WARN', ({ message, meta }) =>
      log(
        [new Date().toISOString(), meta?.workflowId, meta?.activityType, message, meta?.error?.message]
          .filter(Boolean)
          .join(' '),
      ),
    ),
    telemetryOptions: {
      logging: { filter: makeTelemetryFilterString({ core: 'ERROR', other: 'ERROR' }), forward: {} },
    },
  });
  try {
    const connection = await NativeConnection.connect(settings.connection).catch((error) => {
      throw unreachable(settings, error);
    });
    try {
      const worker = await Worker.create({
        connection,
        namespace,
        taskQueue,
        workflowBundle: { codePath: join(__dirname, 'workflows.js') },
        activities: workerActivities(storage, verbose ? log : () => undefined),
        // Few slots, so that a busy worker leaves tasks in the queue for an idle one.
        maxConcurrentActivityTaskExecutions: concurrency,
        maxHeartbeatThrottleInterval: '2 seconds',
        maxCachedWorkflows: 200,
        stickyQueueScheduleToStartTimeout: '2 seconds',
        shutdownGraceTime: '50 seconds',
        shutdownForceTime: '55 seconds',
        workflowFailureErrorTypes: { '*': ['Error'] },
      }).catch((error) => {
        throw unreachable(settings, messageOf(error).replace(/: Status \{.*/s, ''));
      });
      log(`The worker is ready: task queue ${taskQueue} of namespace ${namespace} at ${settings.connection.address}.`);
      await worker.run();
    } finally {
      await connection.close();
    }
  } finally {
    await storage.close();
  }
}
