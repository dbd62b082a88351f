import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Stack } from '../../../scripts/stack/control.mjs';

function runScript(command) {
  const script = fileURLToPath(new URL('../../../scripts/stack.mjs', import.meta.url));
  execFileSync(process.execPath, [script, command], { stdio: 'inherit' });
}

/** Starts a fresh stack for the run. With STACK_STATE set, the tests use the stack that is running there. */
export default function setup() {
  if (process.env.STACK_STATE) return new Stack().requireRunning();
  const folder = mkdtempSync(join(tmpdir(), 'brain-stack-'));
  process.env.STACK_STATE = folder;
  // Unlike a teardown, this also runs after a failed start or an interrupt.
  process.once('exit', () => {
    runScript('kill');
    rmSync(folder, { recursive: true, force: true });
  });
  runScript('start');
}
