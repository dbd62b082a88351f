import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { brainAt } from '../support/cli.ts';
import { longHistory } from '../support/long-history.ts';
import { sourcesIn } from '../support/model-server.ts';
import { PNPM, RETRY } from '../support/samples.ts';
import { projectWithModel } from '../support/with-model.ts';

const sentTexts = (requests) => requests.flatMap(({ input }) => sourcesIn(input)).map(({ text }) => text);

test('a key in the environment or in .env is no choice of model (pitfall 12)', async () => {
  const { repo, model, brain } = await projectWithModel({ BRAIN_MODEL: '' });
  repo.commit(PNPM);
  writeFileSync(join(repo.dir, '.env'), `BRAIN_MODEL=anthropic\nANTHROPIC_BASE_URL=${model.url}\n`);
  await brain.build();
  expect([(await brain.json('ask', 'why pnpm?')).hits.length, model.requests]).toEqual([1, []]);
  expect((await brain.run('config', 'set', 'model', 'Anthropic')).stderr).toMatch(
    /will send commit messages.* to claude-haiku-5-5 at 127\.0\.0\.1/,
  );
  expect(await brain.build()).toMatchObject({ modelCalls: 1 });
});

test('a project that is set to no model is never sent, whatever the default (pitfall 44)', async () => {
  const { repo, model, brain } = await projectWithModel();
  repo.commit(PNPM);
  await brain.json('config', 'set', '--global', 'model', 'anthropic');
  await brain.json('config', 'set', 'model', 'none');
  await brain.build('--full');
  await brain.json('ask', 'why pnpm?');
  expect(model.requests).toEqual([]);
});

test('an estimate comes first, a rate limit repeats no paid work, and a rerun is free (pitfall 13)', async () => {
  const { model, brain: elsewhere } = await projectWithModel();
  const repo = longHistory(2000);
  const brain = elsewhere.at(repo.dir);
  const expected = await brain.build('--dry-run');
  expect(expected).toMatchObject({ sources: 201, dollars: expect.any(Number) });
  expect([model.requests, (await brain.json('status')).location]).toEqual([[], null]);

  model.intercept = () => (model.requests.length === 3 ? { status: 429, headers: { 'retry-after': '2' } } : undefined);
  const { code, stderr } = await brain.run('build');
  expect([code, stderr]).toEqual([0, expect.stringContaining('201 sources to send')]);
  const paid = sentTexts(model.requests.toSpliced(2, 1));
  expect([paid[0].includes('Use Postgres'), new Set(paid).size]).toEqual([true, paid.length]);

  const calls = model.requests.length;
  repo.git('commit', '--amend', '--no-edit');
  await brain.build('--full');
  expect([model.requests.length, (await brain.build('--dry-run')).sources]).toEqual([calls, 0]);
});

test('a rebased commit is not paid for again', async () => {
  const { repo, model, brain } = await projectWithModel();
  repo.commit(PNPM);
  await brain.build();
  repo.git('commit', '--amend', '--no-edit');
  await brain.build();
  expect(await brain.list()).toMatchObject([
    { origin: 'model', status: 'current', sources: [`commit:${repo.git('rev-parse', 'HEAD')}`] },
  ]);
  expect(model.requests).toHaveLength(1);
});

test('spending stops at the caps, also after a restart, and status shows the backlog (pitfall 10)', async () => {
  const { model, brain: elsewhere } = await projectWithModel();
  const brain = brainAt(longHistory(9000).dir, elsewhere.home, elsewhere.env);
  await brain.json('config', 'set', 'tokensPerRun', '20k');
  await brain.json('config', 'set', 'tokensPerDay', '50,000');
  expect((await brain.build()).halt).toEqual({ isFailure: false, reason: expect.stringContaining('tokensPerRun') });
  expect(model.tokens).toBeLessThanOrEqual(20_000);
  await brain.json('config', 'unset', 'tokensPerRun');
  expect((await brain.build()).halt.reason).toContain('tokensPerDay');
  expect((await brain.build()).modelCalls).toBe(0);
  expect(model.tokens).toBeGreaterThan(40_000);
  expect(model.tokens).toBeLessThanOrEqual(50_000);
  const report = (await brain.json('status')).model;
  expect([report.tokensToday, report.backlog > 0]).toEqual([model.tokens, true]);
});

test('a bad answer leaves the work queued and visible, and an empty one is a success (pitfall 15)', async () => {
  const { repo, model, brain } = await projectWithModel();
  repo.commit(PNPM);
  const replies = [
    [{ text: 'Please sign in to continue.' }, 'Please sign in'],
    [{ text: '{"decisions": [{"source": 1, "ti', stop: 'max_tokens' }, 'max_tokens'],
    [{ text: '', stop: 'refusal' }, 'refusal'],
    [{ status: 529, headers: { 'retry-after': '0.01' } }, '529'],
  ];
  for (const [reply, problem] of replies) {
    model.intercept = () => reply;
    expect(await brain.run('build')).toMatchObject({ code: 1, stderr: expect.stringContaining(problem) });
    expect((await brain.run('status')).stdout).toMatch(
      new RegExp(`[12] records? waiting\\n +the last call failed: .*${problem}`),
    );
    expect(await brain.list()).toHaveLength(1);
  }
  model.intercept = () => ({ text: '<think>{hm}</think>Sure:\n```json\n{"decisions": []}\n```' });
  await brain.build();
  expect((await brain.json('status')).model).toMatchObject({ backlog: 0, problem: null });
});

test('a source that is always refused ends up alone and parked, and the others are read', async () => {
  const { repo, model, brain } = await projectWithModel();
  repo.commit(PNPM);
  repo.commit(RETRY);
  model.intercept = ({ input }) => (input.includes('pnpm') ? { text: '', stop: 'refusal' } : undefined);
  for (let run = 0; run < 4; run++) await brain.run('build');
  expect(await brain.build()).toMatchObject({ modelCalls: 0 });
  expect((await brain.json('status')).model).toMatchObject({ parked: 1 });
  expect((await brain.list()).map(({ origin }) => origin)).toEqual(['model', 'rule']);
});
