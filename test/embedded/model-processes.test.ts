import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { BRAIN, createProject } from '../support/cli.ts';
import { agentSession, edited, said } from '../support/hooks.ts';
import { scratchFolder } from '../support/repository.ts';
import { PNPM } from '../support/samples.ts';

/** A `claude` that hangs, with a child of its own. */
function withHangingClient(variables = {}) {
  const folder = scratchFolder();
  const pids = join(folder, 'pids');
  writeFileSync(join(folder, 'claude'), `#!/bin/sh\nsleep 600 &\necho "$$ $! $ANTHROPIC_API_KEY" > ${pids}\nwait\n`, {
    mode: 0o755,
  });
  const { repo, brain } = createProject();
  repo.commit(PNPM);
  const chosen = {
    BRAIN_MODEL: 'claude-cli',
    ANTHROPIC_API_KEY: 'not-for-the-client',
    PATH: folder + delimiter + process.env.PATH,
  };
  const started = () => (existsSync(pids) ? readFileSync(pids, 'utf8').split(/\s/).filter(Boolean) : []);
  const isRunning = (pid) =>
    existsSync(`/proc/${pid}`) && !/^\d+ \(.*\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  return { repo, brain: brain.with({ ...chosen, ...variables }), started, running: () => started().filter(isRunning) };
}

test.runIf(process.platform === 'linux')(
  'a client that hangs is ended at the deadline, and never gets an API key',
  async () => {
    const { brain, started, running } = withHangingClient({ BRAIN_MODEL_DEADLINE: '1' });
    expect(await brain.run('build')).toMatchObject({ code: 1, stderr: expect.stringContaining('gave no answer') });
    expect([started().length, running()]).toEqual([2, []]);
  },
);

test.runIf(process.platform === 'linux')(
  'no client outlives a killed build, whose call stays counted (pitfall 32)',
  async () => {
    const { repo, brain, running } = withHangingClient();
    const build = spawn(process.execPath, [BRAIN, 'build'], { cwd: repo.dir, env: brain.env });
    await expect.poll(running, { timeout: 30_000 }).toHaveLength(2);
    build.kill('SIGKILL');
    await expect.poll(running, { timeout: 10_000 }).toEqual([]);
    expect((await brain.json('status')).model.tokensThisRun).toBeGreaterThan(0);
  },
);

test.runIf(process.platform === 'linux')(
  'sessions with a hanging model start one call, and leave no process (pitfalls 11 and 32)',
  async () => {
    const { repo, brain, started, running } = withHangingClient({ HOME: scratchFolder() });
    await brain.remember('Amounts are in cents');
    for (let n = 0; n < 8; n++) {
      const agent = agentSession(brain, repo.dir);
      agent.record(said('Raise the price'), edited('a.ts'));
      await agent.fire('SessionEnd');
    }
    const runs = () =>
      execFileSync('ps', ['-eo', 'args'], { encoding: 'utf8' })
        .split('\n')
        .filter((line) => line.includes(brain.home));
    await expect.poll(started, { timeout: 30_000 }).toHaveLength(2);
    expect(runs().length).toBeLessThanOrEqual(2);
    await expect.poll(() => [...runs(), ...running()], { timeout: 30_000, interval: 500 }).toEqual([]);
    expect((await brain.list('--kind', 'handoff')).length).toBeGreaterThan(0);
  },
);
