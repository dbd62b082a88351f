import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { BRAIN, createProject } from '../support/cli.ts';
import { PNPM } from '../support/samples.ts';

test('there are four tools, and the instructions say early when to use them', async () => {
  const { client } = await createProject().brain.mcp();
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(['brain_recall', 'brain_show', 'brain_remember', 'brain_update']);
  expect(client.getInstructions().slice(0, 240)).toMatch(/brain_recall.*brain_remember.*Cite/);
});

test('an agent recalls what a build adds while its server runs, and opens the hit', async () => {
  const { repo, brain } = createProject();
  const sha = repo.commit(PNPM);
  const { call } = await brain.mcp();
  expect((await call('recall', { query: 'why pnpm?' })).text).toContain('brain build');
  await brain.build();
  const hit = await call('recall', { query: 'why pnpm?' });
  expect(hit.text).toMatch(/^\[\w{12}\] Use pnpm instead of npm \(decision, current, 2024-01-\d\d\)\n {2}"npm hoists/);
  expect((await call('show', { id: hit.id, depth: 'trace' })).text).toContain(`commit:${sha}`);
});

test("an agent's note is attributed, and it can close and supersede its own", async () => {
  const { call } = await createProject().brain.mcp();
  const old = await call('remember', { text: 'The cache lives an hour', at: 'src/cache.ts' });
  const next = await call('remember', { text: 'The cache lives a day' });
  expect((await call('recall', { at: 'src/cache.ts' })).text).toContain('noted by agent test-agent');
  expect((await call('update', { id: old.id, action: 'supersede', by: next.id })).text).toContain(
    `superseded by [${next.id}]`,
  );
  const thread = await call('remember', { text: 'Remove the flag', kind: 'followup' });
  expect((await call('update', { id: thread.id, action: 'close' })).text).toContain('closed');
});

test('an agent can only propose to forget, or to retire what a person said', async () => {
  const { brain } = createProject();
  const { id } = await brain.remember('Never deploy on Fridays');
  const { call } = await brain.mcp();
  const rival = await call('remember', { text: 'Deploy any day' });
  await call('update', { id, action: 'supersede', by: rival.id });
  await call('update', { id, action: 'forget', note: 'outdated' });
  expect(await brain.json('show', id)).toMatchObject({ status: 'current', proposals: [{}, {}] });
  expect((await brain.run('status')).stdout).toContain(`brain forget ${id}`);
});

test('bad input comes back as a result that the agent can read', async () => {
  const { call } = await createProject().brain.mcp();
  expect(await call('show', { id: 'abcdef' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('Recall shows the ids'),
  });
  expect(await call('remember', {})).toMatchObject({ isError: true, text: expect.stringContaining('text') });
});

test('eight writers that resend lose and double nothing (pitfall 18)', async () => {
  const { brain } = createProject();
  const writers = await Promise.all(Array.from({ length: 8 }, () => brain.mcp()));
  const write = async ({ call }, writer) => {
    for (let note = 0; note < 60; note++) {
      const answer = await call('remember', { text: `Note ${note % 50} of writer ${writer}` });
      expect(answer.isError, answer.text).toBe(false);
    }
  };
  await Promise.all(writers.map(write));
  expect(await brain.list()).toHaveLength(400);
});

test('a kill in mid-write loses no acknowledged memory (pitfall 17)', async () => {
  const { brain } = createProject();
  const acknowledged = [];
  for (let round = 0; round < 4; round++) {
    const { call, pid } = await brain.mcp();
    for (let note = 0; note < 25; note++)
      acknowledged.push((await call('remember', { text: `Note ${round}.${note}` })).id);
    const cutOff = call('remember', { text: `Last ${round}` }).catch(() => null);
    setTimeout(() => process.kill(pid, 'SIGKILL'), round);
    await cutOff;
  }
  expect((await brain.list()).map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged));
});

test('the server answers what it was asked, and ends when its input does (pitfall 32)', () => {
  const { repo, brain } = createProject();
  const params = { name: 'brain_remember', arguments: { text: 'Staging is shared' } };
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`;
  const options = { cwd: repo.dir, env: brain.env, input, encoding: 'utf8', timeout: 30_000 };
  expect(spawnSync(process.execPath, [BRAIN, 'mcp'], options)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Remembered'),
  });
});
