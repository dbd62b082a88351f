import { randomUUID } from 'node:crypto';
import { Client, Connection } from '@temporalio/client';
import { onTestFinished } from 'vitest';
import { Stack } from '../../../scripts/stack/control.mjs';
import { startWorker } from './worker.ts';

/** The path of `temporal`, `docker-compose` or `actionlint`. */
export { program } from '../../../scripts/stack/install.mjs';

if (!process.env.STACK_STATE) throw new Error('These tests need real servers. Run them with: npm run test:stack');

/**
 * `stack.variables` holds the BRAIN_* settings, and `stack.temporalUi` the UI's URL.
 * `start`, `stop`, `kill` and `restart` take 'temporal', 'neo4j' or 'meilisearch', and keep its data and port.
 */
export const stack = new Stack();

export async function temporalClient() {
  const connection = await Connection.connect({ address: stack.variables.BRAIN_TEMPORAL_ADDRESS });
  onTestFinished(() => connection.close());
  return new Client({ connection });
}

/** Variables that turn the team deployment off again. */
export const EMBEDDED = Object.fromEntries(Object.keys(stack.variables).map((name) => [name, '']));

/** A task queue that only this test's own workers serve. */
export function ownQueue() {
  const variables = { ...stack.variables, BRAIN_TEMPORAL_TASK_QUEUE: `own-${randomUUID()}` };
  const addWorker = async (more = {}) => {
    const worker = await startWorker({ ...variables, ...more });
    onTestFinished(() => worker.stop('SIGKILL'));
    return worker;
  };
  return { variables, addWorker };
}

/** Does the work while the server is down after a crash, and brings the server back whatever happens. */
export async function whileDown(server, work) {
  await stack.kill(server);
  try {
    return await work();
  } finally {
    await stack.start(server);
  }
}
