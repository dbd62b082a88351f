import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { historyToJSON } from '@temporalio/common/proto-utils';
import { expect, onTestFinished, test } from 'vitest';
import { createProject } from '../support/cli.ts';
import { startGitHub } from '../support/github.ts';
import { startModelServer } from '../support/model-server.ts';
import { PNPM, RETRY } from '../support/samples.ts';
import { ownQueue, temporalClient } from './support/stack.ts';

async function teamProject(variables = {}) {
  const { repo, brain: plain } = createProject();
  repo.commit(PNPM, { 'README.md': '# Shop\n\nThe wombat.\n' });
  const github = await startGitHub();
  const brain = await github.serve(plain.with(variables));
  const { project } = await brain.json('project', 'register', `shop-${randomUUID().slice(0, 8)}`);
  const client = await temporalClient();
  const writerId = `${project.name}-${project.id}`;
  const workflows = async (type) => {
    const found = [];
    for await (const each of client.workflow.list({ query: `WorkflowId STARTS_WITH '${writerId}'` })) found.push(each);
    return found.filter((each) => !type || each.type === type);
  };
  const untilIdle = () =>
    expect
      .poll(async () => (await workflows()).every(({ status }) => status.name !== 'RUNNING'), { timeout: 120_000 })
      .toBe(true);
  const historyOf = ({ workflowId, runId }) => client.workflow.getHandle(workflowId, runId).fetchHistory();
  return { repo, github, brain, client, writerId, workflows, untilIdle, historyOf };
}

async function payloadsOf({ workflows, historyOf }) {
  let payloads = '';
  const collect = (_, value) => {
    if (value?.type === 'Buffer') payloads += Buffer.from(value.data);
    if (typeof value?.data === 'string') payloads += Buffer.from(value.data, 'base64');
    return value;
  };
  for (const workflow of await workflows()) JSON.stringify(await historyOf(workflow), collect);
  return payloads;
}

/** RECORD_HISTORIES=FOLDER saves a history of each type of workflow there, for test/workflows to replay. */
async function recordHistories({ workflows, historyOf }, scenario) {
  const folder = process.env.RECORD_HISTORIES;
  for (const workflow of folder ? await workflows() : []) {
    const file = join(folder, `${scenario}-${workflow.type}.json`);
    const history = historyToJSON(await historyOf(workflow)).replace(/\d+@[\w.-]+/g, 'worker');
    mkdirSync(folder, { recursive: true });
    if (!existsSync(file))
      writeFileSync(file, JSON.stringify({ workflowId: workflow.workflowId, history: JSON.parse(history) }));
  }
}

test('triggers during a build queue exactly one more, and progress can be queried', async () => {
  const project = await teamProject();
  const { repo, github, brain, client, workflows } = project;
  const { reached, release } = github.hold();
  await brain.build('--no-wait');
  await reached;
  expect(await brain.json('status')).toMatchObject({ building: true });
  await expect.poll(() => workflows('buildProject'), { timeout: 30_000 }).toHaveLength(1);
  const [{ workflowId }] = await workflows('buildProject');
  expect(await client.workflow.getHandle(workflowId).query('runningSteps')).toEqual([
    `${workflowId}/5-pulls`,
    `${workflowId}/6-issues`,
  ]);

  repo.commit(RETRY);
  for (let trigger = 0; trigger < 3; trigger++) await brain.build('--no-wait');
  release();
  await project.untilIdle();
  expect((await workflows('buildProject')).map(({ status }) => status.name)).toEqual(['COMPLETED', 'COMPLETED']);
  expect(await brain.list()).toHaveLength(2);
  await recordHistories(project, 'queued');
});

test('a 10 MB thread and a long list pass with no content in any history (pitfall 14)', async () => {
  const project = await teamProject();
  const { github, brain, workflows } = project;
  github.pull(1, 'The wombat thread', {
    comments: Array.from({ length: 170 }, (_, n) => ({ body: `${n} ${'A wombat remark. '.repeat(3600)}` })),
  });
  for (let number = 2; number < 1052; number++) github.issue(number, `The wombat ${number}`);
  expect(await brain.build()).toMatchObject({ pulls: 1, issues: 1050, failed: 0 });
  await project.untilIdle();
  expect((await workflows('readIssues')).map(({ status }) => status.name).sort()).toEqual([
    'COMPLETED',
    'CONTINUED_AS_NEW',
  ]);

  const payloads = await payloadsOf(project);
  expect(payloads).toContain('"total"');
  expect(payloads).not.toMatch(/wombat|pnpm|test-token/i);
});

test("a model's pause is a timer, and its prompts and answers stay out of the history", async () => {
  const model = await startModelServer();
  onTestFinished(model.close);
  model.intercept = () => (model.requests.length === 1 ? { status: 429, headers: { 'retry-after': '1' } } : undefined);
  const { variables, addWorker } = ownQueue();
  await addWorker({ BRAIN_MODEL: 'anthropic', ANTHROPIC_BASE_URL: model.url });
  const project = await teamProject(variables);
  expect(await project.brain.build()).toMatchObject({ modelCalls: 2 });
  await project.untilIdle();
  const { events } = await project.historyOf((await project.workflows('extractWithModel'))[0]);
  expect(events.filter((event) => event.timerStartedEventAttributes)).toHaveLength(1);
  expect(await payloadsOf(project)).not.toContain('pnpm');
  await recordHistories(project, 'model');
});

test('a cancelled build fails its follower, and the next one goes on from there', async () => {
  const project = await teamProject();
  const { github, brain, client, workflows } = project;
  github.issue(1, 'The quokka');
  github.intercept = () => ({
    status: 403,
    headers: { 'retry-after': '600' },
    body: { message: 'secondary rate limit' },
  });
  const following = brain.run('build');
  await expect.poll(() => github.queries.length, { timeout: 60_000 }).toBe(2);
  await expect.poll(() => workflows('buildProject'), { timeout: 30_000 }).toHaveLength(1);
  await client.workflow.getHandle((await workflows('buildProject'))[0].workflowId).cancel();
  expect(await following).toMatchObject({ code: 1, stderr: expect.stringContaining('cancelled') });
  expect(await brain.json('status')).toMatchObject({ building: false, attempt: { problem: 'it was cancelled' } });
  await project.untilIdle();
  await recordHistories(project, 'cancelled');
  github.intercept = () => undefined;
  expect(await brain.build()).toMatchObject({ commits: 0, issues: 1 });
});

test('a trigger waits for a worker, and a worker that is stopped finishes its batch first', async () => {
  const { variables, addWorker } = ownQueue();
  const { github, brain } = await teamProject(variables);
  github.issue(1, 'The quokka');
  const { reached, release } = github.hold();
  const following = brain.build();
  const worker = await addWorker();
  await reached;
  const stopped = worker.stop();
  setTimeout(release, 1000);
  expect(await stopped).toBe(0);
  await addWorker();
  expect(await following).toMatchObject({ commits: 1, issues: 1 });
});

test('a schedule runs at night in the zone of the project, and derives at most once in 12 hours', async () => {
  const project = await teamProject();
  const { repo, brain, client, writerId, workflows } = project;
  await brain.json('config', 'set', 'github', 'off');
  expect(await brain.run('schedule', 'run')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not been built'),
  });
  const { project: name } = await brain.build();
  await brain.json('config', 'set', 'timeZone', 'asia/tokyo');
  await brain.json('config', 'set', 'ingestEvery', '24h');
  await brain.json('schedule', '--project', name);
  expect((await brain.json('schedule', '--project', name)).schedules).toMatchObject([
    { mode: 'nightly', timeZone: 'Asia/Tokyo' },
    { mode: 'ingest' },
  ]);
  const { info } = await client.schedule.getHandle(`${writerId}-nightly`).describe();
  expect(info.nextActionTimes.length).toBeGreaterThan(3);
  for (const time of info.nextActionTimes) expect([3, 4, 5]).toContain((time.getUTCHours() + 9) % 24);

  const runNow = async (builds) => {
    await brain.json('schedule', 'run');
    await expect.poll(() => workflows('buildProject'), { timeout: 60_000 }).toHaveLength(builds);
    await project.untilIdle();
  };
  await runNow(2);
  repo.commit(RETRY);
  await runNow(3);
  expect(await brain.list()).toHaveLength(2);
  repo.commit('Use bun\n\nInstalls drag on, because pnpm is slow here.');
  await runNow(4);
  expect(await brain.list()).toHaveLength(2);
  expect(await brain.recall('bun')).toMatchObject([{ kind: 'commit' }]);
  await recordHistories(project, 'nightly');

  expect((await brain.json('schedule', 'pause')).schedules).toMatchObject([{ paused: true }, { paused: true }]);
  await brain.json('config', 'unset', 'ingestEvery');
  expect((await brain.json('schedule', '--project', name)).schedules).toMatchObject([
    { mode: 'nightly', paused: true },
  ]);
  await brain.json('schedule', 'remove');
  expect((await brain.json('schedule', 'list', '--project', name)).schedules).toEqual([]);
});
