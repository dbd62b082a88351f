import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';
import { createRepository, scratchFolder } from './repository.ts';

export const BRAIN = fileURLToPath(new URL('../../dist/brain.js', import.meta.url));

/** Drives the built CLI in `dir`. */
export function brainAt(dir, home = scratchFolder('home'), variables = {}) {
  const env = { ...process.env, BRAIN_HOME: home, ...variables };
  const run = (...args) =>
    new Promise((resolve) => {
      execFile(process.execPath, [BRAIN, ...args], { cwd: dir, env, maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      );
    });
  const json = async (...args) => {
    const { code, stdout, stderr } = await run('--json', ...args);
    if (code !== 0) throw new Error(`brain ${args.join(' ').slice(0, 200)} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  };
  return {
    home,
    env,
    run,
    json,
    at: (other) => brainAt(other, home, variables),
    with: (more) => brainAt(dir, home, { ...variables, ...more }),
    build: (...args) => json('build', ...args),
    remember: (...args) => json('remember', ...args),
    recall: async (...args) => (await json('recall', ...args)).hits,
    list: async (...args) => (await json('list', ...args)).items,

    /** The SDK's own client, connected to `brain mcp`. */
    async mcp() {
      const client = new Client({ name: 'test-agent', version: '1' });
      const transport = new StdioClientTransport({ command: process.execPath, args: [BRAIN, 'mcp'], cwd: dir, env });
      await client.connect(transport);
      onTestFinished(() => client.close());
      const call = async (name, input = {}) => {
        const { content, isError = false } = await client.callTool({ name: `brain_${name}`, arguments: input });
        return { text: content[0].text, isError, id: /\[([0-9a-f]{12})\]/.exec(content[0].text)?.[1] };
      };
      return { client, call, pid: transport.pid };
    },
  };
}

export function createProject(name) {
  const repo = createRepository(name);
  return { repo, brain: brainAt(repo.dir) };
}

/** Every byte of every file under a folder, in lower case. */
export function bytesUnder(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((file) => readFileSync(join(file.parentPath, file.name), 'latin1').toLowerCase()).join('\n');
}

export function byTitle(items) {
  return Object.fromEntries(items.map((item) => [item.title, item]));
}
