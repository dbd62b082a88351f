import { execFile, execFileSync, spawn } from 'node:child_process';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';

if (!process.env.AGENT_CLIENTS)
  throw new Error('These tests need the real clients. Run them with: npm run test:clients');

export function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
}

/** Only our own copies of the clients can be found on it. */
export const CLIENT_PATH = [
  process.env.AGENT_CLIENTS,
  ...['node', 'git', 'touch'].map((name) => dirname(execFileSync('which', [name], { encoding: 'utf8' }))),
].join(':');

/** For each host: how to point it at a scripted model, run it, go on after a compaction, and have it read or edit a file. */
export const CLIENTS = {
  'claude-code': {
    setUp: ({ url, temporary }) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'dummy',
      CLAUDE_CODE_TMPDIR: temporary,
      DISABLE_AUTOUPDATER: '1',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    }),
    run: (prompt) => ['claude', '-p', prompt, '--permission-mode', 'acceptEdits'],
    resume: ['--continue'],
    compact: [['claude', '-p', '/compact', '--continue']],
    read: (file_path) => ({ tool: 'Read', text: JSON.stringify({ file_path }) }),
  },
  codex: {
    setUp({ url, home, folder }) {
      const provider = `{ name = "local", base_url = "${url}/v1", wire_api = "responses" }`;
      const lines = [
        'model_provider = "local"',
        'approval_policy = "never"',
        'sandbox_mode = "danger-full-access"',
        'check_for_update_on_startup = false',
        'analytics.enabled = false',
        `model_providers.local = ${provider}`,
        `[projects."${folder}"]`,
        'trust_level = "trusted"',
      ];
      write(join(home, '.codex/config.toml'), `${lines.join('\n')}\n`);
      return {};
    },
    run: (prompt) => ['codex', 'exec', prompt],
    afterCompaction: (prompt) => [
      'codex',
      'exec',
      '-c',
      'model_auto_compact_token_limit=30000',
      'resume',
      '--last',
      prompt,
    ],
    read: (path) => ({
      tool: 'exec',
      text: `text(await tools.exec_command(${JSON.stringify({ cmd: `cat ${path}` })}))`,
    }),
  },
  'gemini-cli': {
    setUp({ url, home }) {
      write(join(home, '.gemini/settings.json'), {
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        model: { compressionThreshold: 0.01 },
      });
      return { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'dummy', GEMINI_CLI_TRUST_WORKSPACE: 'true' };
    },
    run: (prompt) => ['gemini', '-p', prompt, '-m', 'gemini-2.5-pro', '--approval-mode', 'yolo'],
    resume: ['-r', 'latest'],
    read: (file_path) => ({ tool: 'read_file', text: JSON.stringify({ file_path }) }),
  },
  copilot: {
    setUp: ({ url }) => ({
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_TYPE: 'anthropic',
      COPILOT_PROVIDER_API_KEY: 'dummy',
      COPILOT_MODEL: 'claude-sonnet-4.5',
      COPILOT_AUTO_UPDATE: 'false',
    }),
    run: (prompt) => ['copilot', '-p', prompt, '--allow-all-tools'],
    read: (path) => ({ tool: 'view', text: JSON.stringify({ path }) }),
  },
};

export function runClient([command, ...args], cwd, env) {
  return new Promise((resolve, reject) => {
    const child = execFile(command, args, { cwd, env, timeout: 90_000 }, (error, stdout, stderr) =>
      error ? reject(new Error(`${command} failed: ${stdout}${stderr}`)) : resolve(stdout),
    );
    child.stdin.end();
  });
}

/** Does in a scratch home what a person does at Codex's "Hooks need review". */
export async function trustCodexHooks(cwd, env) {
  const server = spawn('codex', ['app-server'], { cwd, env, stdio: ['pipe', 'pipe', 'ignore'] });
  const send = (id, method, params) => server.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
  send(1, 'initialize', { clientInfo: { name: 'test', version: '1' } });
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 1) send(2, 'hooks/list', { cwds: [cwd] });
    if (id !== 2) continue;
    const trust = result.data[0].hooks.map(
      ({ key, currentHash }) => `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`,
    );
    appendFileSync(join(env.HOME, '.codex/config.toml'), trust.join(''));
    break;
  }
  server.stdin.end();
}
