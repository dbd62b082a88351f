import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Runs `brain worker` with a home of its own, and resolves once it is ready. */
export async function startWorker(variables, args = []) {
  const home = mkdtempSync(join(tmpdir(), 'brain-worker-'));
  const env = { PATH: process.env.PATH, HOME: home, BRAIN_HOME: home, GITHUB_TOKEN: 'test-token', ...variables };
  const child = spawn(
    process.execPath,
    [fileURLToPath(new URL('../../../dist/brain.js', import.meta.url)), 'worker', ...args],
    { env },
  );
  const exited = once(child, 'exit');
  const end = () => child.kill('SIGKILL');
  process.once('exit', end);
  exited.then(() => process.off('exit', end));
  let log = '';
  await new Promise((resolve, reject) => {
    child.stderr.on('data', (chunk) => {
      log += chunk;
      if (log.includes('is ready')) resolve();
    });
    exited.then(() => reject(new Error(`The worker ended: ${log}`)));
  });
  return {
    home,
    log: () => log,
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      const [code] = await exited;
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
      return code;
    },
  };
}
