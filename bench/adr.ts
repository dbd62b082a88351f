import { cpSync } from 'node:fs';
import { join } from 'node:path';
import type { Item } from '../src/memory/items.ts';
import {
  brain,
  freshEnvironment,
  git,
  printTable,
  readJsonLines,
  requireArguments,
  scratchFolder,
} from './support/harness.ts';

interface Expected {
  path: string;
  status: string | null;
  date: string | null;
  supersededBy: string | null;
  supersededByPerSuccessor?: string;
  alsoSupersededBy?: string[];
  ambiguous?: boolean;
}

const [data = ''] = requireArguments('bench/adr.ts ADR_DATA', 1);
const expected = readJsonLines<Expected>(join(data, 'expected.jsonl'));
const env = freshEnvironment();

const items = new Map<string, Item>();
for (const name of new Set(expected.map(({ path }) => path.split('/')[0] ?? ''))) {
  const repository = scratchFolder();
  cpSync(join(data, name), repository, { recursive: true });
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'Add records'],
  ])
    git(repository, args);
  brain(env, 'build', '-C', repository);
  for (const item of brain<{ items: Item[] }>(env, 'list', '--all', '-C', repository).items) {
    if (item.stage !== undefined) items.set(`${name}/${item.sources[0]?.slice('doc:'.length)}`, item);
  }
}

function score(
  measure: string,
  cases: Expected[],
  isRight: (record: Expected, item: Item) => boolean,
): Record<string, string | number> {
  const wrong = cases.filter((record) => {
    const item = items.get(record.path);
    return !item || !isRight(record, item);
  });
  for (const { path } of wrong) console.error(`${measure}: ${path}`);
  return { Measure: measure, Right: cases.length - wrong.length, Of: cases.length };
}

function successorsOf({
  supersededBy,
  supersededByPerSuccessor,
  alsoSupersededBy = [],
}: Expected): (string | undefined)[] {
  return [supersededBy, supersededByPerSuccessor, ...alsoSupersededBy].flatMap((path) =>
    path ? [items.get(path)?.id] : [],
  );
}

printTable([
  score(
    'Stage',
    expected.filter(({ ambiguous }) => !ambiguous),
    ({ status }, { stage }) => stage === status,
  ),
  score(
    'Supersession linked',
    expected.filter((record) => successorsOf(record).length > 0),
    (record, item) => successorsOf(record).includes(item.supersededBy ?? ''),
  ),
  score(
    'No false supersession',
    expected.filter((record) => successorsOf(record).length === 0),
    (_, item) => item.supersededBy === null,
  ),
  score(
    'Date',
    expected.filter(({ date }) => date),
    ({ date }, item) => item.date === date,
  ),
]);
