import { randomUUID } from 'node:crypto';
import { Stack } from '../../scripts/stack/control.mjs';
import { type Environment, git, scratchFolder } from './harness.ts';

/** The settings of the servers that `npm run stack -- start` runs, with a task queue for this run alone. */
export function teamVariables(): Environment {
  const stack = new Stack();
  stack.requireRunning();
  return { ...stack.variables, BRAIN_TEMPORAL_TASK_QUEUE: `bench-${randomUUID()}` };
}

/** The options for a project that no run has built yet: a copy of `source` at `commit`, with no remote. */
export function newProject(source: string, commit: string): string[] {
  const copy = scratchFolder();
  git(copy, ['clone', '--quiet', '--bare', source, '.']);
  git(copy, ['remote', 'remove', 'origin']);
  git(copy, ['update-ref', 'HEAD', commit]);
  return ['-C', copy, '--project', `bench-${randomUUID()}`];
}
