import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Item } from '../src/memory/items.ts';
import {
  BRAIN,
  brain,
  freshEnvironment,
  git,
  printTable,
  readJsonLines,
  requireArguments,
  scratchFolder,
} from './support/harness.ts';
import { rankOfGold, readQuestionSets } from './support/questions.ts';

const [data = '', clones = '', half = 'check'] = requireArguments(
  'bench/briefing.ts WHY_DATA FOLDER_OF_CLONES [tune|check]',
  2,
);
const unrelated = readJsonLines<{ text: string; half: string }>(
  join(import.meta.dirname, 'labels/unrelated-prompts.jsonl'),
).filter((row) => row.half === half);
const share = (flags: boolean[]): string => `${flags.filter(Boolean).length} of ${flags.length}`;

const results = readQuestionSets(data).map(({ name, commit, questions }) => {
  const [env, cwd] = [freshEnvironment(), scratchFolder()];
  git(cwd, ['clone', '--quiet', join(clones, name), '.']);
  git(cwd, ['checkout', '--quiet', commit]);
  brain(env, 'build', '-C', cwd);
  const delivered = (prompt: string): string[] => {
    const input = JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: randomUUID(), cwd, prompt });
    const { stdout } = spawnSync(process.execPath, [BRAIN, 'hook', 'claude-code'], { env, input, encoding: 'utf8' });
    return stdout.match(/(?<=- \[)[0-9a-f]{12}/g) ?? [];
  };
  const tasks = questions.filter(({ kind }) => kind === 'task');
  const right = tasks.map((task) =>
    Number.isFinite(
      rankOfGold(
        task,
        delivered(task.question).map((id) => brain<Item>(env, 'show', id, '-C', cwd)),
      ),
    ),
  );
  return { name, right, silent: unrelated.map(({ text }) => delivered(text).length === 0) };
});
const all = {
  name: 'All',
  right: results.flatMap(({ right }) => right),
  silent: results.flatMap(({ silent }) => silent),
};
printTable(
  [...results, all].map(({ name, right, silent }) => ({
    Repository: name,
    'Tasks that get the right decision': share(right),
    'Unrelated prompts that get nothing': share(silent),
  })),
);
