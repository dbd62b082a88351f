import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Item } from '../src/memory/items.ts';
import { brain, freshEnvironment, printTable, readJsonLines, requireArguments } from './support/harness.ts';

const [data = '', clones = ''] = requireArguments('bench/status.ts STATUS_DATA FOLDER_OF_CLONES', 2);

interface Outcome {
  isCurrent: boolean;
  isKept: boolean;
}

function scores(Repository: string, outcomes: Outcome[]): Record<string, string | number> {
  const rightShare = (isCurrent: boolean): number => {
    const some = outcomes.filter((each) => each.isCurrent === isCurrent);
    return some.filter(({ isKept }) => isKept === isCurrent).length / some.length;
  };
  return {
    Repository,
    'Balanced accuracy': (rightShare(true) + rightShare(false)) / 2,
    'Current ones kept': rightShare(true),
  };
}

const names = readdirSync(data, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);
const results = names.map((name) => {
  const { commit } = JSON.parse(readFileSync(join(data, name, 'repo.json'), 'utf8'));
  const rows = readJsonLines<{ commit: string; status: string }>(join(data, name, 'status.jsonl'));
  const env = freshEnvironment();
  const place = ['-C', join(clones, name), '--ref', commit];
  brain(env, 'build', ...place);
  const { items } = brain<{ items: Item[] }>(env, 'verify', ...place, ...rows.map((row) => `commit:${row.commit}`));
  return rows.map(({ status }, index) => ({
    isCurrent: status === 'current',
    isKept: items[index]?.status === 'current',
  }));
});
printTable([...names.map((name, index) => scores(name, results[index] ?? [])), scores('All', results.flat())]);
