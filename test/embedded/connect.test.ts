import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { hookCommand, parseHookCommand } from '../../src/adapters/agents/settings/launch.ts';
import { HOSTS } from '../../src/memory/sessions/hosts.ts';
import { BRAIN, brainAt } from '../support/cli.ts';
import { createRepository, repositoryAt, scratchFolder } from '../support/repository.ts';

const GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
const AWKWARD = `it's "Zoë" $HOME \`x\``;
const SHARED_SKILL = '.agents/skills/project-brain/SKILL.md';
const THEIRS = { hooks: [{ type: 'command', command: 'other-tool notify' }] };

/** A user whose PATH holds only git, so that no installed agent is found. */
function createUser(files = {}) {
  const [home, bin, repo] = [scratchFolder('user'), scratchFolder('bin'), createRepository()];
  symlinkSync(GIT, join(bin, 'git'));
  const brain = brainAt(repo.dir, scratchFolder(AWKWARD), { HOME: home, PATH: bin, COPILOT_HOME: '' });
  const { write } = repositoryAt(home);
  write(files);
  const path = (file) => join(home, file);
  const read = (file) => readFileSync(path(file), 'utf8');
  const json = (file) => JSON.parse(read(file));
  const edit = (file, change) => {
    const settings = json(file);
    change(settings);
    write({ [file]: JSON.stringify(settings, null, 2) });
  };
  const snapshot = () =>
    Object.fromEntries(
      readdirSync(home, { recursive: true }).map((file) => [file, statSync(path(file)).isFile() ? read(file) : null]),
    );
  const connect = (...hosts) => brain.json('connect', ...hosts, '--yes');
  const problems = async (...hosts) => {
    const { code, stdout } = await brain.run('doctor', '--json', ...hosts);
    const found = JSON.parse(stdout).checks.filter(({ status }) => status === 'problem');
    expect(code).toBe(found.length > 0 ? 1 : 0);
    return Object.fromEntries(found.map(({ name, detail }) => [name, detail]));
  };
  return { home, bin, repo, brain, path, read, json, write, edit, snapshot, connect, problems };
}

describe('connect', () => {
  test("writes each host's shape, changes nothing when repeated, and leaves no trace", async () => {
    const { brain, connect, json, read, snapshot } = createUser();
    await connect(...HOSTS);
    const server = { command: process.execPath, args: [BRAIN, 'mcp', '--home', brain.home] };
    const claude = json('.claude/settings.json');
    expect(claude.permissions).toEqual({ allow: ['mcp__brain'] });
    expect(claude.hooks.PostToolUseFailure).toMatchObject([{ matcher: 'Bash', hooks: [{ timeout: 5 }] }]);
    expect(json('.claude.json').mcpServers.brain).toMatchObject({ ...server, alwaysLoad: true });
    expect(json('.codex/hooks.json').hooks.SessionEnd[0].hooks[0].timeout).toBe(3);
    expect(parseToml(read('.codex/config.toml'))).toEqual({
      mcp_servers: { brain: { ...server, default_tools_approval_mode: 'approve' } },
    });
    expect(json('.gemini/settings.json')).toMatchObject({
      hooks: { BeforeAgent: [{ hooks: [{ timeout: 5000 }] }] },
      mcpServers: { brain: { ...server, trust: true } },
    });
    expect(json('.cursor/hooks.json')).toMatchObject({ version: 1, hooks: { sessionStart: [{ timeout: 5 }] } });
    expect(json('.copilot/hooks/project-brain.json').hooks.agentStop[0].powershell).toContain('--event agentStop');
    expect(read(SHARED_SKILL)).toContain('brain_recall');

    const connected = snapshot();
    expect(await connect()).toMatchObject({ hosts: [...HOSTS], changes: [], written: false });
    expect(snapshot()).toEqual(connected);
    await brain.json('disconnect');
    expect(snapshot()).toEqual({});
  });

  test('shows the change, but no secret, and writes nothing without consent', async () => {
    const { brain, snapshot } = createUser({ '.claude/settings.json': '{"env":{"KEY":"hunter2"}}' });
    const before = snapshot();
    const [unasked, dry] = [await brain.run('connect'), await brain.run('connect', '--dry-run', '--yes')];
    expect([unasked.code, dry.code]).toEqual([2, 0]);
    expect(unasked.stderr).toContain('--yes');
    expect(dry.stdout).toContain('+ permissions.allow.0 = "mcp__brain"');
    expect(dry.stdout).not.toContain('hunter2');
    expect(snapshot()).toEqual(before);
    expect(readdirSync(brain.home)).toEqual([]);
  });

  test('refuses an unknown host and the team deployment', async () => {
    const { brain, snapshot } = createUser();
    expect((await brain.run('connect', 'vim', '--yes')).code).toBe(2);
    const team = await brain.with({ BRAIN_NEO4J_URL: 'bolt://db.invalid' }).run('connect', 'codex', '--yes');
    expect(team).toMatchObject({ code: 2, stderr: expect.stringContaining('embedded store') });
    expect(snapshot()).toEqual({});
  });

  test('finds hosts by folder, folder variable or command, and runs none', async () => {
    const { brain, bin, path, snapshot } = createUser({ 'c/x': '', 'x/x': '', 'g/.gemini/x': '' });
    writeFileSync(join(bin, 'copilot'), `#!/bin/sh\n: > "${path('ran')}"`, { mode: 0o755 });
    const variables = { CLAUDE_CONFIG_DIR: 'c', CODEX_HOME: 'x', GEMINI_CLI_HOME: 'g', COPILOT_HOME: 'p' };
    const moved = brain.with(Object.fromEntries(Object.entries(variables).map(([name, at]) => [name, path(at)])));
    expect((await moved.json('connect', '--yes')).hosts).toEqual(['claude-code', 'codex', 'gemini-cli', 'copilot']);
    expect(readdirSync(path('')).sort()).toEqual(['.agents', 'c', 'g', 'p', 'x']);
    expect(snapshot()).toHaveProperty(['c/.claude.json']);
  });

  test('keeps comments, BOM, CRLF, mode and links, and restores every byte', async () => {
    const { brain, connect, path, read, snapshot } = createUser({
      'dotfiles/gemini.json': '\uFEFF{\r\n\t// mine\r\n\t"hooks": {},\r\n\t"theme": "dark" // best\r\n}',
      '.claude/settings.json': JSON.stringify({ permissions: { allow: ['mcp__brain'] }, hooks: { Stop: [THEIRS] } }),
      '.claude.json': '{ }',
      '.codex/config.toml': '# mine\r\nnote = """\r\n[mcp_servers.brain]\r\n"""\r\n[mcp_servers.x]\r\ncommand = "x"',
      '.cursor/hooks.json': '{"version": 1, "hooks": {}}\n',
      '.cursor/mcp.json': '',
    });
    mkdirSync(path('.gemini'));
    symlinkSync('../dotfiles/gemini.json', path('.gemini/settings.json'));
    chmodSync(path('dotfiles/gemini.json'), 0o664);
    const before = snapshot();
    await connect();
    expect(read('dotfiles/gemini.json')).toMatch(/^\uFEFF.*\n\t\t"SessionStart".*"dark", \/\/ best\r\n\t"mcpServers"/s);
    expect(read('dotfiles/gemini.json') + read('.codex/config.toml')).not.toMatch(/[^\r]\n/);
    await brain.json('disconnect');
    expect(snapshot()).toEqual(before);
    expect(lstatSync(path('.gemini/settings.json')).isSymbolicLink()).toBe(true);
    expect(statSync(path('dotfiles/gemini.json')).mode & 0o777).toBe(0o664);
  });

  test.each([
    ['.gemini/settings.json', '{"a": ', 1],
    ['.gemini/settings.json', '{"hooks": []}', 1],
    ['.gemini/settings.json', Buffer.from('\uFEFF{}', 'utf16le'), 1],
    ['.codex/config.toml', 'model = ', 1],
    ['.codex/config.toml', 'mcp_servers = { x = { command = "x" } }', 1],
    ['.cursor/mcp.json', '{"mcpServers": {"brain": {"command": "other"}}}', 3],
    [SHARED_SKILL, 'My own skill', 3],
  ])('leaves all files alone if one cannot be used: %s (%#)', async (file, content, code) => {
    const { brain, path, snapshot } = createUser({ [file]: content });
    const before = snapshot();
    const result = await brain.run('connect', ...HOSTS, '--yes');
    expect(result).toMatchObject({ code, stderr: expect.stringContaining(`Cannot use ${path(file)}`) });
    expect(snapshot()).toEqual(before);
  });

  test('updates ours in place, and keeps what others added since', async () => {
    const { brain, connect, edit, json, read, write } = createUser({
      '.codex/config.toml': '[mcp_servers.brain]\ncommand = "brain"\nargs = [\n  "mcp",\n]\n\n[tui]\nx = 1\n',
    });
    await connect('codex');
    edit('.codex/hooks.json', ({ hooks }) => {
      hooks.Stop.push(THEIRS);
      hooks.PreCompact[0].hooks.push(...THEIRS.hooks);
    });
    write({ '.codex/config.toml': read('.codex/config.toml').replace('"approve"', '"prompt"') });
    const moved = scratchFolder('moved');
    await brain.json('connect', 'codex', '--yes', '--home', moved);
    const { Stop } = json('.codex/hooks.json').hooks;
    expect(Stop).toMatchObject([{ hooks: [{ command: expect.stringContaining(moved) }] }, THEIRS]);
    expect(parseToml(read('.codex/config.toml')).mcp_servers.brain).toMatchObject({
      args: [BRAIN, 'mcp', '--home', moved],
      default_tools_approval_mode: 'prompt',
    });
    await brain.json('disconnect', 'codex');
    expect(json('.codex/hooks.json')).toEqual({ hooks: { Stop: [THEIRS], PreCompact: [THEIRS] } });
    expect(read('.codex/config.toml').trim()).toBe('[tui]\nx = 1');
  });

  test('keeps a shared skill until the last host goes', async () => {
    const { brain, connect, path } = createUser();
    await connect('codex', 'cursor');
    await brain.json('disconnect', 'codex');
    expect(existsSync(path(SHARED_SKILL))).toBe(true);
    await brain.json('disconnect', 'cursor');
    expect(existsSync(path('.agents'))).toBe(false);
  });
});

describe('the hook command', () => {
  const launchIn = (home) => ({ node: process.execPath, script: join(home, 'brain.js'), home });

  test.each([
    ['login', ''],
    ['posix', ''],
    ['posix', " <<'END'\nevent\nEND"],
  ])('passes on paths and input, and exits with 0 without its script: %s (%#)', (shell, appended) => {
    const launch = launchIn(scratchFolder(AWKWARD));
    const command = hookCommand(launch, 'cursor', shell) + appended;
    const run = () => spawnSync('sh', ['-c', command], { input: appended ? '' : 'event\n', encoding: 'utf8' });
    expect(run()).toMatchObject({ status: 0, stdout: '', stderr: '' });
    writeFileSync(launch.script, "console.log(JSON.stringify([...process.argv, require('fs').readFileSync(0) + '']))");
    expect(JSON.parse(run().stdout).slice(2)).toEqual(['hook', 'cursor', '--home', launch.home, 'event\n']);
  });

  test.each(['login', 'posix', 'powershell'])('is read back from its %s form', (shell) => {
    const launch = launchIn(`/${AWKWARD} ’s`);
    expect(parseHookCommand(hookCommand(launch, 'codex', shell))).toEqual(launch);
  });
});

describe('doctor', () => {
  const leaveMark = (brain, name, text, seconds) => {
    const file = join(brain.home, 'hooks', name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    utimesSync(file, seconds, seconds);
  };

  test('leads from nothing to a healthy chain, and notices a failing hook', async () => {
    const { brain, repo, connect, problems } = createUser({ '.claude/settings.json': '{}' });
    repo.commit('Start');
    expect(await problems()).toEqual({
      memory: expect.stringContaining('brain build'),
      connection: expect.stringContaining('brain connect claude-code'),
    });
    await brain.build();
    await connect();
    expect(await problems()).toEqual({ runs: expect.stringContaining('never fired') });
    leaveMark(brain, 'claude-code.fired', '', 100);
    expect((await brain.run('doctor')).stdout).toMatch(/ok +claude-code MCP server: .*brain_recall/);
    leaveMark(brain, 'claude-code.failed', 'disk full\n', 100);
    expect(await problems()).toEqual({ runs: 'The last hook failed: disk full' });
    leaveMark(brain, 'claude-code.fired', '', 200);
    expect(await problems()).toEqual({});
  });

  test('reports what was removed, moved, broken or switched off', async () => {
    const { brain, connect, edit, write, problems } = createUser();
    await connect('gemini-cli');
    write({ [SHARED_SKILL]: null });
    edit('.gemini/settings.json', (settings) => {
      settings.hooks.AfterTool = [];
      settings.hooksConfig = { enabled: false };
      settings.mcpServers.brain.command = '/gone/node';
    });
    expect(await problems()).toMatchObject({
      hooks: expect.stringContaining('lacks AfterTool'),
      'MCP server': expect.stringContaining('/gone/node no longer exists'),
      skill: expect.stringContaining('Missing'),
      settings: expect.stringContaining('hooksConfig.enabled'),
    });
    await brain.json('connect', '--yes', '--home', scratchFolder());
    expect((await problems()).hooks).toContain('data folder');
    write({ '.gemini/settings.json': '{' });
    expect((await problems()).hooks).toContain('not valid JSON');
  });

  test('tells which hooks Codex does not trust', async () => {
    const { connect, edit, json, path, read, write, problems } = createUser();
    await connect('codex');
    expect((await problems()).settings).toMatch(/SessionStart.*Stop.*Hooks need review/);
    const { command } = json('.codex/hooks.json').hooks.Stop[0].hooks[0];
    const definition = { event_name: 'stop', hooks: [{ async: false, command, timeout: 5, type: 'command' }] };
    const hash = createHash('sha256').update(JSON.stringify(definition)).digest('hex');
    const trust = `[hooks.state."${path('.codex/hooks.json')}:stop:0:0"]\ntrusted_hash = "sha256:${hash}"\n`;
    write({ '.codex/config.toml': read('.codex/config.toml') + trust });
    expect((await problems()).settings).not.toContain('Stop');
    edit('.codex/hooks.json', ({ hooks }) => hooks.Stop.unshift(THEIRS));
    expect((await problems()).settings).toContain('Stop');
  });
});
