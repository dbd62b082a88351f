import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CLIENT_PATH, CLIENTS, runClient, trustCodexHooks } from '../support/clients.ts';
import { startModelServer } from '../support/model-server.ts';
import { scratchFolder } from '../support/repository.ts';
import { retryProject } from '../support/retries.ts';

const SLOW = { timeout: 240_000 };
const SOON = { timeout: 20_000, interval: 300 };

/** The clients get no BRAIN_HOME: the hooks must know the data folder by themselves. */
async function connectedTo(...hosts) {
  const model = await startModelServer();
  onTestFinished(model.close);
  const { repo, brain: plain, id } = await retryProject();
  const [home, temporary] = [scratchFolder('a höme'), scratchFolder()];
  const base = { HOME: home, TMPDIR: temporary, PATH: CLIENT_PATH };
  const envs = Object.fromEntries(
    hosts.map((host) => [
      host,
      { ...base, ...CLIENTS[host].setUp({ url: model.url, home, temporary, folder: repo.dir }) },
    ]),
  );
  const brain = plain.with(base);
  await brain.json('connect', ...hosts, '--yes');
  if (hosts.includes('codex')) await trustCodexHooks(repo.dir, envs.codex);
  onTestFinished(() => brain.build().then(() => undefined));

  /** Gives the last request that offered the agent its tools. */
  const run = async (host, command, ...replies) => {
    const isAgents = ({ body }) => body.tools?.length > 0 || body.input?.[0]?.type === 'additional_tools';
    const first = model.requests.length;
    model.intercept = (request) =>
      isAgents(request)
        ? (replies.shift() ?? { text: 'Done.' })
        : { text: '<state_snapshot>Things happened.</state_snapshot>' };
    await runClient(command, repo.dir, envs[host]);
    return JSON.stringify(model.requests.slice(first).findLast(isAgents)?.body ?? null);
  };
  return { repo, brain, id, run };
}

test.each(Object.keys(CLIENTS))("%s's model gets the intro, and on a read the file's decision", SLOW, async (host) => {
  const { repo, brain, id, run } = await connectedTo(host);
  await brain.remember('Amounts are in cents');
  const sent = await run(
    host,
    CLIENTS[host].run('Have a look around'),
    CLIENTS[host].read(join(repo.dir, 'src/hooks.ts')),
  );
  expect([
    sent.split('Amounts are in cents').length - 1,
    sent.split(`[${id}] Limit webhook retries`).length - 1,
  ]).toEqual([1, 1]);
  expect(await brain.run('doctor', host)).toMatchObject({ code: 0 });
});

test('a correction made in each client reaches the next', SLOW, async () => {
  const hosts = Object.keys(CLIENTS);
  const { brain, run } = await connectedTo(...hosts);
  const ruleOf = (index) =>
    `ever use ${['floats for money', 'tabs in YAML', 'lodash for dates', 'eval for parsing'][index]}`;
  for (const [index, host] of hosts.entries()) {
    const sent = await run(host, CLIENTS[host].run(`No, n${ruleOf(index)}.`));
    for (let earlier = 0; earlier < index; earlier++) expect(sent).toContain(`N${ruleOf(earlier)}`);
    await expect
      .poll(async () => (await brain.json('sessions')).sessions.flatMap(({ notes }) => notes).length, SOON)
      .toBe(index + 1);
  }
  expect(await run(hosts[0], CLIENTS[hosts[0]].run('Hello'))).toContain(`N${ruleOf(3)}`);
  await brain.build();
  expect((await brain.list('--kind', 'correction')).map(({ sources }) => sources.length)).toEqual([1, 1, 1, 1]);
});

test.each(['claude-code', 'codex', 'gemini-cli'])('in %s a handoff survives compaction', SLOW, async (host) => {
  const { repo, brain, run } = await connectedTo(host);
  await brain.remember('Amounts are in cents');
  const {
    run: start,
    compact = [],
    resume,
    afterCompaction = (prompt) => [...start(prompt), ...resume],
    read,
  } = CLIENTS[host];
  const full = {
    text: `Half of them are done. ${Array.from({ length: 300 }, (_, n) => `Invoice ${n * 7919} moved.`).join(' ')}`,
    inputTokens: 60_000,
  };
  await run(host, start('Migrate the invoices to the new schema'), full);
  for (const command of compact) await run(host, command);
  // Gemini compacts in the middle of a turn, which the hook of its next tool call notices.
  const look = (path, more) => ({ ...read(join(repo.dir, path)), ...more });
  const looks = host === 'gemini-cli' ? [look('package.json', { inputTokens: 60_000 }), look('src/hooks.ts')] : [];
  const sent = await run(host, afterCompaction('go on'), ...looks);
  expect(sent).toMatch(
    /Amounts are in cents[^<]*Where this session stood:[^<]*Migrate the invoices to the new schema[^<]*Half of them are done/,
  );
});
