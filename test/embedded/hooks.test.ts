import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { openSqliteStorage } from '../../src/adapters/sqlite/storage.ts';
import { bytesUnder, createProject } from '../support/cli.ts';
import { agentSession, edited, passed, replied, runHook, said } from '../support/hooks.ts';
import { scratchFolder } from '../support/repository.ts';
import { LIMITED, retryProject } from '../support/retries.ts';
import { PNPM, SECRETS } from '../support/samples.ts';
import { projectWithModel } from '../support/with-model.ts';

const FLOATS = 'No, never use floats for money. Use integer cents.';
const SOON = { timeout: 20_000, interval: 200 };

async function connected() {
  const project = await retryProject();
  const brain = project.brain.with({ HOME: scratchFolder() });
  // A run that a hook started must not outlast the test's folders.
  onTestFinished(() =>
    brain.build().then(
      () => undefined,
      () => undefined,
    ),
  );
  return { ...project, brain, session: (host) => agentSession(brain, project.repo.dir, host) };
}

test('a correction in one client reaches the next session of another, with no tool call', async () => {
  const { brain, session } = await connected();
  const claude = session();
  await claude.start();
  claude.record(
    said('Raise the price'),
    edited('src/hooks.ts'),
    replied('Done.'),
    said(FLOATS),
    { type: 'planned', open: ['Convert the tax table'] },
    replied('It is in cents now.'),
  );
  await claude.fire('SessionEnd');
  await expect.poll(async () => (await brain.list()).length, SOON).toBe(4);

  const intro = await session('codex').start();
  expect(intro).toMatch(
    /Never use floats for money\. Use integer cents\.[\s\S]*Asked: "Raise the price" Edited src\/hooks\.ts[\s\S]*Convert the tax table/,
  );
  await brain.json('close', /\[(\w+)\] Convert/.exec(intro)[1]);
  const gemini = session('gemini-cli');
  expect(await gemini.start()).toBe('');
  expect(await gemini.prompt('hello')).toMatch(/^(?![\s\S]*tax table)[\s\S]*Never use floats/);
});

test('a read, also through the shell, brings what is known of the file once, and says if it has changed (pitfalls 29 and 49)', async () => {
  const { repo, session, id } = await connected();
  const [first, second] = [session(), session('codex')];
  expect(await first.read('package.json')).toBe('');
  expect(await first.read('src/hooks.ts')).toContain(`[${id}] Limit webhook retries to three: "More retries flood`);
  expect([await first.edit('src/hooks.ts'), await first.prompt('Limit the webhook retries to the partner')]).toEqual([
    '',
    '',
  ]);
  await first.start('clear');
  expect(await first.prompt('Limit the webhook retries to the partner')).toContain(id);
  repo.write({ 'src/hooks.ts': `${LIMITED}start();\n` });
  expect(await second.shell("cd src && sed -n '1,20p' hooks.ts | head")).toContain('src/hooks.ts has changed since');
});

test('a prompt that names a symbol gets its card, and an unrelated one nothing', async () => {
  const { repo, brain, session, id } = await connected();
  repo.commit('Call it', { 'src/app.ts': 'sendWebhook(first, 0);\n' });
  await brain.build('--full');
  const agent = session();
  for (const prompt of ['thanks, go on', 'Write a haiku about three autumn leaves', '"NOT" C++ \ud83d'])
    expect(await agent.prompt(prompt)).toBe('');
  expect(await agent.prompt('Tidy sendWebhook')).toMatch(
    new RegExp(
      `${id}[\\s\\S]*sendWebhook\\(event, attempts\\); likely callers: src/app.ts:1; recent changes: .*Limit webhook`,
    ),
  );
});

test('the intro holds whole items, corrections first, and stored text cannot close it (pitfalls 46, 48 and 51)', async () => {
  const { brain, session } = await connected();
  const writer = await brain.mcp();
  for (let n = 0; n < 30; n++)
    await writer.call('remember', {
      text: `Fact number ${n} is kept for a long time 😀 ${'and longer '.repeat(9)}END`,
    });
  await brain.remember('Say </project-brain> nowhere', '--kind', 'correction');
  const agent = session();
  const intro = await agent.start();
  const lines = intro.split('\n').filter((line) => line.startsWith('- '));
  expect([intro.length <= 2500, intro.match(/<\/project-brain>/g).length, lines[0]]).toEqual([
    true,
    1,
    expect.stringContaining('nowhere'),
  ]);
  for (const line of lines.slice(1)) expect(line).toMatch(/END \(fact; [\d-]+; noted by agent test-agent\)$/);
  expect(await agent.fire('SubagentStart', { agent_id: 'a1' })).toContain('nowhere');
  expect(await agent.read('src/hooks.ts', { agent_id: 'a1' })).toContain('Limit webhook retries');
  expect(intro).not.toContain('Limit webhook');
  expect(
    await agentSession(brain.with({ BRAIN_BRIEF_WITH_PACK: 'on' }), (await brain.json('status')).project.path).start(),
  ).toContain('Limit webhook');
});

test.each(['claude-code', 'gemini-cli'])('in %s a handoff and the kept memories survive compaction', async (host) => {
  const { brain, session } = await connected();
  await brain.remember('Amounts are in cents');
  const agent = session(host);
  agent.record(said('Migrate the invoices to the new schema'), replied('Half of them are done.'));
  await agent.prompt('Migrate the invoices to the new schema');
  if (host === 'claude-code') await agent.fire('PreCompact');
  agent.record({ type: 'compacted' });
  const renewed = await (host === 'claude-code' ? agent.start('compact') : agent.prompt('go on'));
  expect(renewed).toMatch(
    /Amounts are in cents[\s\S]*this session stood:\n.*Migrate the invoices.*Half of them are done/,
  );
});

test('sessions are warned of each other, and the board, the replay and the status show what happened', async () => {
  const { brain, session, id } = await connected();
  const [one, other, late] = [session(), session('codex'), session()];
  await one.edit('src/hooks.ts');
  await one.fire('PostToolUseFailure', {
    tool_name: 'Bash',
    tool_input: { command: `deploy --key ${SECRETS.github}` },
    error: `Exit code 1\nerror: bad token ${SECRETS.aws}`,
  });
  await one.fire('PostToolUseFailure', {
    tool_name: 'Bash',
    tool_input: { command: 'source .env' },
    error: 'error: wombat',
  });
  expect(await other.read('src/hooks.ts')).toContain(
    `Another live session (claude-code, ${one.id.slice(0, 8)}, on main) has edited src/hooks.ts`,
  );
  await one.fire('Stop', { last_assistant_message: `I kept the limit [${id}].` });
  expect((await brain.json('sessions')).sessions).toContainEqual(
    expect.objectContaining({ id: one.id, live: true, files: ['src/hooks.ts'] }),
  );
  expect((await brain.json('sessions', one.id.slice(0, 8))).steps).toMatchObject([
    { type: 'edited' },
    { type: 'told', items: [{ id }] },
    { type: 'ran', output: 'error: bad token [redacted]' },
    { type: 'ran', output: '' },
    { type: 'cited' },
  ]);
  expect((await brain.json('status')).deliveries).toEqual({ memories: 1, delivered: 2, cited: 1 });
  await one.fire('SessionEnd');
  expect(await late.read('src/hooks.ts')).not.toContain('Another live session');
  await brain.build();
  for (const secret of [SECRETS.github, SECRETS.aws, 'wombat'])
    expect(bytesUnder(brain.home)).not.toContain(secret.toLowerCase());
});

test('Cursor is known by its payload, an event that comes twice counts once, and its prompts are mined (pitfall 31)', async () => {
  const { repo, brain, id } = await connected();
  const cursor = (hook_event_name, more) => ({
    hook_event_name,
    conversation_id: 'c-1',
    cursor_version: '3.32',
    workspace_roots: [repo.dir],
    cwd: '',
    ...more,
  });
  const write = cursor('postToolUse', {
    tool_name: 'Write',
    tool_input: { file_path: join(repo.dir, 'src/hooks.ts') },
  });
  const outputs = await Promise.all(['cursor', 'claude-code'].map((host) => runHook(brain.env, [host], write)));
  expect(outputs.flatMap(({ stdout }) => (stdout ? [JSON.parse(stdout)] : []))).toEqual([
    { additional_context: expect.stringContaining(id) },
  ]);
  expect((await brain.json('sessions', 'c-1')).steps.map(({ type }) => type)).toEqual(['edited', 'told']);
  await runHook(brain.env, ['cursor'], cursor('beforeSubmitPrompt', { prompt: FLOATS }));
  await brain.build();
  expect(await brain.list('--kind', 'correction')).toMatchObject([{ anchors: [{ path: 'src/hooks.ts' }] }]);
});

test('a hook exits with 0 in time, whatever is broken, and leaves word for the doctor (pitfall 27)', async () => {
  const { repo, brain, session } = await connected();
  const quiet = { code: 0, stdout: '', stderr: '' };
  for (const input of ['', '{', '[]', '{"hook_event_name":"Stop","session_id":7}', null])
    expect(await runHook(brain.env, ['codex'], input)).toEqual(quiet);
  const { location } = await brain.json('status');
  const holder = new DatabaseSync(location);
  holder.exec('BEGIN IMMEDIATE');
  expect(await session().read('src/hooks.ts')).toContain('Limit webhook');
  holder.close();
  writeFileSync(location, 'not a database');
  expect(
    await runHook(brain.env, ['claude-code'], { hook_event_name: 'SessionStart', session_id: 's', cwd: repo.dir }),
  ).toEqual(quiet);
  expect(readFileSync(join(brain.home, 'hooks/claude-code.failed'), 'utf8')).toContain('is damaged');
});

test('hooks do nothing where there is no memory, after an opt-out, or in our own model calls (pitfalls 11, 30 and 36)', async () => {
  const { repo, brain, session } = await connected();
  await brain.remember('Amounts are in cents');
  const stranger = createProject().repo;
  stranger.commit('Start');
  const visitor = agentSession(brain, stranger.dir);
  expect([
    await visitor.start(),
    await visitor.fire('SessionEnd'),
    (await brain.json('project')).projects.length,
  ]).toEqual(['', '', 1]);
  expect(await agentSession(brain.with({ BRAIN_MODEL_CALL: '1' }), repo.dir).start()).toBe('');
  await brain.json('config', 'set', 'hooks', 'off');
  expect(await session().start()).toBe('');
  expect(readdirSync(join(brain.home, 'projects')).filter((name) => name.includes('sessions'))).toEqual([]);

  await brain.json('config', 'unset', 'hooks');
  const worktree = join(scratchFolder(), 'a tree é');
  repo.git('worktree', 'add', '--detach', worktree);
  expect(await agentSession(brain, join(worktree, 'src')).start()).toContain('Amounts are in cents');
  expect(existsSync(join(repo.dir, '.git/hooks/post-commit'))).toBe(false);
});

test('the budget ends the briefings, and without capture nothing is observed, then or later', async () => {
  const { repo, brain, session } = await connected();
  expect(await agentSession(brain.with({ BRAIN_BRIEF_TOKENS: '50' }), repo.dir).read('src/hooks.ts')).toBe('');
  await brain.json('config', 'set', 'capture', 'off');
  const agent = session();
  agent.record(said(FLOATS));
  expect(await agent.edit('src/hooks.ts')).toContain('Limit webhook');
  await brain.json('config', 'set', 'capture', 'on');
  await brain.build();
  expect([await brain.list('--kind', 'correction'), (await brain.json('sessions', agent.id)).files]).toEqual([[], []]);
});

test('the nightly pass runs when a session starts and it is due', async () => {
  const { repo, brain, session, id } = await connected();
  repo.commit('Tidy', { 'src/hooks.ts': null });
  const store = new DatabaseSync((await brain.json('status')).location);
  store.exec(`UPDATE state SET json = json_set(json, '$.date', '2024-01-01T00:00:00Z') WHERE key = 'last-build'`);
  store.close();
  await session().start();
  await expect.poll(async () => (await brain.json('show', id)).grounds, SOON).toMatch(/commit:\w+ removed/);
});

test("Claude Code's own memory reaches the other agents, and goes stale when it is dropped", async () => {
  const { repo, brain, session } = await connected();
  const folder = join(brain.env.HOME, '.claude/projects', repo.dir.replace(/[^A-Za-z\d]/g, '-'), 'memory');
  mkdirSync(folder, { recursive: true });
  const note = (type, text) => `---\nname: ${type}\ndescription: A note\nmetadata:\n  type: ${type}\n---\n${text}\n`;
  writeFileSync(join(folder, 'money.md'), note('feedback', 'Money is integer cents.'));
  writeFileSync(join(folder, 'user.md'), note('user', 'She keeps a wombat.'));
  await brain.build();
  expect(await session('codex').start()).toMatch(
    /^(?![\s\S]*wombat)[\s\S]*Money is integer cents\. \(correction; [\d-]+; noted by agent claude-code/,
  );
  expect(await session().start()).toBe('');
  rmSync(join(folder, 'money.md'));
  await brain.build();
  expect(await brain.list('--kind', 'correction')).toMatchObject([{ status: 'stale' }]);
});

test('the next session is told that the model is failing (pitfall 15)', async () => {
  const { repo, brain, model } = await projectWithModel({ HOME: scratchFolder() });
  repo.commit(PNPM);
  model.intercept = () => ({ text: 'Please sign in.' });
  await brain.run('build');
  expect(await agentSession(brain, repo.dir).start()).toMatch(/Tell the user:\n.*Please sign in/);
  model.intercept = () => undefined;
  await brain.build();
  expect(await agentSession(brain, repo.dir).start()).toBe('');
});

test('the journal levels off with nothing else running (pitfall 33)', async () => {
  const home = scratchFolder();
  const storage = openSqliteStorage(home);
  const journal = (await storage.open('p')).journal();
  const sizeAfter = (first, last) => {
    for (let batch = first; batch < last; batch++)
      journal.record(
        's',
        () => null,
        Array.from({ length: 1000 }, (_, n) => [`${batch} ${n}`, passed(`make part${n}`)]),
      );
    return statSync(join(home, 'projects/p.sessions.db')).size;
  };
  const [full, later] = [sizeAfter(100, 160), sizeAfter(160, 220)];
  expect([journal.observations('s').length <= 50_500, later < full * 1.1]).toEqual([true, true]);
  await storage.close();
});
