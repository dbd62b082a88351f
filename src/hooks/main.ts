import { existsSync, mkdirSync, writeFileSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { readEvent } from '../adapters/agents/events/read-event.ts';
import { markFile } from '../adapters/agents/marks.ts';
import { brainHome } from '../adapters/home.ts';
import { messageOf } from '../memory/errors.ts';
import { HOSTS, type HostName } from '../memory/sessions/hosts.ts';
import { collapseWhitespace, truncate } from '../memory/text.ts';
import { useHome } from '../operations/home.ts';
import { respond } from './respond.ts';

/** Hosts allow five seconds, and three at the end of a session. */
const DEADLINE_MS = 2800;
const LARGEST_INPUT_BYTES = 64 * 1024 * 1024;

function option(name: string): string | undefined {
  const position = process.argv.indexOf(name);
  return position < 0 ? undefined : process.argv[position + 1];
}

function mark(host: HostName, outcome: 'fired' | 'failed', text: string): void {
  const file = markFile(host, outcome);
  if (!existsSync(file)) mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, text, { mode: 0o600 });
}

function leave(host: HostName, problem?: unknown): never {
  try {
    // A parser's message quotes its input, which has not been redacted.
    const message = problem instanceof SyntaxError ? 'Its input was not JSON.' : messageOf(problem);
    if (problem) mark(host, 'failed', `${truncate(collapseWhitespace(message), 300)}\n`);
  } finally {
    process.exit(0);
  }
}

function readInput(): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    process.stdin.on('error', reject).on('end', () => resolve(Buffer.concat(chunks).toString()));
    process.stdin.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > LARGEST_INPUT_BYTES) reject(new Error('Its input was larger than 64 MB.'));
      else chunks.push(chunk);
    });
  });
}

async function run(host: HostName): Promise<void> {
  const input = await readInput();
  // Our own model calls may go through a client that has our hooks.
  if (process.env.BRAIN_MODEL_CALL) return;
  mark(host, 'fired', '\n');
  const event = readEvent(input, host, option('--event'));
  const context = event && (await respond(event));
  if (context) writeSync(1, `${JSON.stringify(event.reply(context))}\n`);
}

// Whatever is broken, a hook exits with 0 and in time: anything else can block the agent.
const host = HOSTS.find((name) => process.argv.includes(name)) ?? 'claude-code';
useHome(option('--home') ?? brainHome());
process.on('uncaughtException', (error) => leave(host, error));
setTimeout(() => leave(host, new Error('It ran out of time.')), DEADLINE_MS);
run(host).then(
  () => leave(host),
  (error) => leave(host, error),
);
