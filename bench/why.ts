import { join } from 'node:path';
import type { Item } from '../src/memory/items.ts';
import { brain, freshEnvironment, git, printTable, requireArguments } from './support/harness.ts';
import { rankOfGold, readQuestionSets } from './support/questions.ts';

const [data = '', clones = ''] = requireArguments('bench/why.ts WHY_DATA FOLDER_OF_CLONES', 2);

const results = readQuestionSets(data).map(({ name, commit, questions }) => {
  const env = freshEnvironment();
  const here = ['-C', join(clones, name)];
  brain(env, 'build', '--ref', commit, ...here);
  const ranks = questions.map((each) =>
    rankOfGold(each, brain<{ hits: Item[] }>(env, 'recall', ...here, '--', each.question).hits),
  );
  const cited = brain<{ items: Item[] }>(env, 'list', '--all', ...here).items.flatMap(({ sources }) => sources);
  const decided = new Set(cited.filter((ref) => ref.startsWith('commit:')));
  const withCommit = questions.filter(({ gold }) => gold.some((ref) => ref.startsWith('commit:')));
  const covered = withCommit.map(({ gold }) => gold.some((ref) => decided.has(ref)));
  const commits = Number(git(join(clones, name), ['rev-list', '--count', '--no-merges', commit]));
  return { name, ranks, covered, decided: decided.size, commits };
});

function row(name: string, of: typeof results): Record<string, string | number> {
  const share = <Value>(values: Value[], holds: (value: Value) => boolean): number =>
    values.filter(holds).length / values.length;
  const sum = (key: 'decided' | 'commits'): number => of.reduce((total, result) => total + result[key], 0);
  const ranks = of.flatMap((result) => result.ranks);
  return {
    Repository: name,
    Questions: ranks.length,
    'hit@1': share(ranks, (rank) => rank === 1),
    'hit@8': share(ranks, (rank) => rank <= 8),
    'Gold commit became a decision': share(
      of.flatMap(({ covered }) => covered),
      Boolean,
    ),
    'Commits that did': sum('decided') / sum('commits'),
  };
}

printTable([...results.map((result) => row(result.name, [result])), row('All', results)]);
