import { CommanderError } from 'commander';
import { BrainError, type ErrorKind, messageOf } from '../memory/errors.ts';
import { createProgram } from './program.ts';
import { remark } from './terminal.ts';

const EXIT_CODES: Record<ErrorKind, number> = { failure: 1, outage: 1, usage: 2, conflict: 3 };

function exitCodeOf(error: unknown): number {
  // Commander has already printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_CODES.usage;
  const isExpected = error instanceof BrainError;
  remark(`brain: ${isExpected ? messageOf(error) : `unexpected error: ${(error as Error).stack ?? error}`}`);
  return EXIT_CODES[isExpected ? error.kind : 'failure'];
}

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? 0 : exitCodeOf(error)),
);

createProgram()
  .parseAsync()
  .catch((error) => {
    process.exitCode = exitCodeOf(error);
    // A native library that failed halfway, such as Temporal's, can keep the process alive.
    setTimeout(() => process.exit(), 2000).unref();
  });
