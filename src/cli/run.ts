import type { Command } from 'commander';
import type * as z from 'zod/mini';
import { userName } from '../adapters/git/user.ts';
import type { Styles } from '../memory/wording.ts';
import { type Operation, perform } from '../operations/operation.ts';
import { type Host, Session } from '../operations/session.ts';
import { clearProgress, outputStyles, terminalObserver } from './terminal.ts';

interface CommonOptions {
  C?: string;
  project?: string;
  json?: boolean;
}

export function hostOf(command: Command): Host {
  const { C: directory = '.', project = null, json } = command.optsWithGlobals<CommonOptions>();
  return {
    directory,
    project,
    observer: { ...terminalObserver(), answer: json ? undefined : (text) => process.stdout.write(text) },
    actor: async (repository) => ({ origin: 'person', name: await userName(repository) }),
    runner: async (session) => (await import('../workers/runners.ts')).runnerFor(session),
  };
}

/** Performs an operation, and prints its result as JSON or as `describe` words it. */
export async function run<Schema extends z.ZodMiniObject, Result>(
  command: Command,
  operation: Operation<Schema, Result>,
  input: { [Key in keyof z.input<Schema>]?: unknown },
  describe: (result: Result, styles: Styles) => string,
): Promise<Result> {
  const session = new Session(hostOf(command));
  try {
    const result = await perform(operation, session, input);
    clearProgress();
    const output = command.optsWithGlobals<CommonOptions>().json
      ? JSON.stringify(result)
      : describe(result, outputStyles());
    if (output) process.stdout.write(`${output}\n`);
    return result;
  } finally {
    await session.close();
  }
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

/** Gathers an option that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
