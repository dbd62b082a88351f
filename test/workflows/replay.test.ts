import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { expect, test } from 'vitest';

const HISTORIES = new URL('../histories/', import.meta.url);
const workflowBundle = { codePath: fileURLToPath(new URL('../../dist/workflows.js', import.meta.url)) };
Runtime.install({ logger: new DefaultLogger('ERROR') });

// If a change breaks this, builds that are running would break too. Guard it with `patched`, and keep the histories.
test('recorded histories replay against the bundle', async () => {
  const recorded = readdirSync(HISTORIES).map((name) => JSON.parse(readFileSync(new URL(name, HISTORIES), 'utf8')));
  const errors = [];
  for await (const { workflowId, error } of Worker.runReplayHistories({ workflowBundle }, recorded))
    errors.push(error && `${workflowId}: ${error}`);
  expect(recorded.length).toBeGreaterThan(8);
  expect(errors).toEqual(recorded.map(() => undefined));
});
