import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Stack } from '../../../scripts/stack/control.mjs';
import { startWorker } from './worker.ts';

function runScript(command) {
  const script = fileURLToPath(new URL('../../../scripts/stack.mjs', import.meta.url));
  execFileSync(process.execPath, [script, command], { stdio: 'inherit' });
}

function startStack() {
  const folder = mkdtempSync(join(tmpdir(), 'brain-stack-'));
  process.env.STACK_STATE = folder;
  // Unlike a teardown, this also runs after a failed start or an interrupt.
  process.once('exit', () => {
    runScript('kill');
    rmSync(folder, { recursive: true, force: true });
  });
  runScript('start');
}

/** Starts a fresh stack and a worker for the run. With STACK_STATE set, the tests use the stack that is running there. */
export default async function setup() {
  if (!process.env.STACK_STATE) startStack();
  const stack = new Stack();
  stack.requireRunning();
  process.env.STACK_TASK_QUEUE = `tests-${randomUUID()}`;
  const worker = await startWorker({ ...stack.variables, BRAIN_TEMPORAL_TASK_QUEUE: process.env.STACK_TASK_QUEUE });
  return () => worker.stop();
}
