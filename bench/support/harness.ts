import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

export const BRAIN: string = fileURLToPath(new URL('../../dist/brain.js', import.meta.url));

export type Environment = Record<string, string>;

const scratch = mkdtempSync(join(tmpdir(), 'brain-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export function scratchFolder(): string {
  return mkdtempSync(join(scratch, 'case-'));
}

/** An empty home and nothing inherited, for the product and for the baseline that it is timed against. */
export function freshEnvironment(extra: Environment = {}): Environment {
  const home = scratchFolder();
  return { PATH: process.env.PATH ?? '', HOME: home, BRAIN_HOME: join(home, 'brain'), ...extra };
}

export function requireArguments(usage: string, least: number): string[] {
  const given = process.argv.slice(2);
  if (given.length >= least) return given;
  console.error(`Usage: npx tsx ${usage}`);
  process.exit(2);
}

export function brain<Result>(env: Environment, ...args: string[]): Result {
  return JSON.parse(
    execFileSync(process.execPath, [BRAIN, '--json', ...args], {
      env,
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
      stdio: 'pipe',
    }),
  );
}

export function git(directory: string, args: string[], input?: string): string {
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com'];
  return execFileSync('git', ['-C', directory, ...identity, ...args], {
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 29 - 24,
  });
}

/** The wall time of a command, with its output discarded. */
export function timeCommand(env: Environment, command: string, args: string[]): number {
  const start = performance.now();
  const { status, stderr } = spawnSync(command, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed: ${stderr}`);
  return performance.now() - start;
}

export async function time(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? Number.NaN;
}

export function medianOf(runs: number, measure: () => number): number {
  return percentile(Array.from({ length: runs }, measure), 0.5);
}

export function nodeStart(): number {
  const env = freshEnvironment();
  return medianOf(15, () => timeCommand(env, process.execPath, ['-e', '0']));
}

/** Node options that make a process note its peak memory when it exits, and the way to read that, in MB. */
export function memoryProbe(): { options: string[]; peak(): number } {
  const folder = scratchFolder();
  const [script, result] = [join(folder, 'probe.cjs'), join(folder, 'peak')];
  writeFileSync(
    script,
    `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(result)}, String(process.resourceUsage().maxRSS)));`,
  );
  return { options: ['--require', script], peak: () => Math.round(Number(readFileSync(result, 'utf8')) / 1024) };
}

export async function connectMcp(env: Environment, args: string[], nodeOptions: string[] = []): Promise<Client> {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [...nodeOptions, BRAIN, 'mcp', ...args], env }),
  );
  return client;
}

export async function callTool(client: Client, name: string, input: Record<string, unknown>): Promise<string> {
  const { content, isError } = await client.callTool({ name, arguments: input });
  const text = (content as { text: string }[])[0]?.text ?? '';
  if (isError) throw new Error(text);
  return text;
}

export function readJsonLines<Row>(file: string): Row[] {
  return readFileSync(file, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

export function printTable(rows: Record<string, string | number>[]): void {
  const columns = Object.keys(rows[0] ?? {});
  const cell = (value: string | number | undefined): string =>
    typeof value === 'number' && !Number.isInteger(value) ? value.toFixed(value < 10 ? 2 : 0) : String(value);
  const lines = [columns, columns.map(() => '---'), ...rows.map((row) => columns.map((column) => cell(row[column])))];
  console.log(`${lines.map((line) => `| ${line.join(' | ')} |`).join('\n')}\n`);
}
