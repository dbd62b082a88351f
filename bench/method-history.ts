import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SymbolReader } from '../src/activities/anchoring/symbol-reader.ts';
import { treeChanges } from '../src/adapters/git/changes.ts';
import { CommitCode } from '../src/adapters/git/commit-code.ts';
import { findRepository, type Repository } from '../src/adapters/git/repository.ts';
import { type Located, type ParsedFile, symbolFollower } from '../src/memory/code/follow.ts';
import { shortName, signatureOf } from '../src/memory/code/symbols.ts';
import { groupBy } from '../src/memory/collections.ts';
import { git, printTable, readJsonLines, requireArguments } from './support/harness.ts';

interface Method {
  path: string;
  container: string;
  name: string;
  params: string;
}

interface Case {
  repo: string;
  commit: string;
  parent: string;
  changes: string[];
  before: Method;
  after: Method;
}

const [data = '', clones = ''] = requireArguments('bench/method-history.ts METHOD_HISTORY_DATA FOLDER_OF_CLONES', 2);

function fits({ path, symbol }: Located, { container, name, ...method }: Method): boolean {
  return (
    path === method.path && shortName(symbol.name) === name && `.${symbol.name}`.includes(`.${shortName(container)}.`)
  );
}

/** Of overloads, the one whose declaration names the most of the parameter types, and has as many parameters. */
function find(files: ParsedFile[], method: Method): Located | undefined {
  const { lines = [], symbols = [] } = files.find(({ path }) => path === method.path) ?? {};
  const types = method.params.split(', ').filter(Boolean);
  const score = ({ symbol }: Located): number => {
    const given = /\((.*)\)/.exec(signatureOf(lines, symbol))?.[1]?.split(',').filter(Boolean) ?? [];
    return (
      types.filter((type, index) => given[index]?.includes(`${type} `)).length - Math.abs(given.length - types.length)
    );
  };
  return symbols
    .map((symbol) => ({ path: method.path, symbol }))
    .filter((each) => fits(each, method))
    .sort((a, b) => score(b) - score(a))[0];
}

async function cloneOf(repo: string): Promise<Repository | null> {
  const folder = join(clones, repo.split('/')[1] ?? '');
  return existsSync(folder) ? findRepository(folder) : null;
}

async function sidesOf(
  repository: Repository,
  parent: string,
  commit: string,
): Promise<{ before: ParsedFile[]; after: ParsedFile[]; renames: Map<string, string> }> {
  const { paths, renames } = await treeChanges(repository, parent, commit);
  const filesAt = (at: string): Promise<ParsedFile[]> =>
    new SymbolReader(new CommitCode(repository, at), { states: async () => new Map() }).parseAll(paths);
  return { before: await filesAt(parent), after: await filesAt(commit), renames };
}

const REMOVES =
  /\b(?:remove|delete|drop)\w* (?:\w+ )?(?:unused|dead|deprecated|obsolete) (?:\w+ )?(?:code|methods?|class(?:es)?|api)/i;
const ALSO_MOVES = /\b(?:mov|renam|refactor|extract|replac)\w*/i;
const MOST_REMOVALS = 30;
const MOST_A_REMOVAL = 5;

const all = readJsonLines<Case>(join(data, 'cases.jsonl'));
const outcomes: { kind: string; isRight: boolean }[] = [];
let skipped = 0;
for (const cases of groupBy(all, ({ commit, parent }) => [commit + parent]).values()) {
  const [{ repo, commit, parent }] = cases as [Case];
  const repository = await cloneOf(repo);
  if (!repository) {
    skipped += cases.length;
    continue;
  }
  const { before, after, renames } = await sidesOf(repository, parent, commit);
  const follow = symbolFollower(before, after, renames);
  for (const each of cases) {
    const old = find(before, each.before);
    const next = old && follow(old);
    const isRight = Boolean(next && fits(next, each.after));
    outcomes.push({
      kind: each.changes.some((change) => change !== 'file-move') ? 'Renames and method moves' : 'File moves',
      isRight,
    });
    if (!isRight)
      console.error(
        `${repo} ${commit.slice(0, 8)} ${each.before.name} ${each.changes}: ${old ? (next?.symbol.name ?? 'lost') : 'not parsed'}`,
      );

    // With its true successor taken out, the method has been deleted, among all that the real commit changed.
    const successor = find(after, each.after)?.symbol;
    if (!old || !successor) continue;
    const without = after.map((file) => ({ ...file, symbols: file.symbols.filter((symbol) => symbol !== successor) }));
    outcomes.push({
      kind: 'Successor removed, and none named',
      isRight: symbolFollower(before, without, renames)(old) === null,
    });
  }
}

// Real deletions: the methods that vanish in commits whose subject says only that they remove what is unused.
for (const repo of new Set(all.map((each) => each.repo))) {
  const repository = await cloneOf(repo);
  if (!repository) continue;
  const log = git(repository.directory, ['log', '--no-merges', '--format=%H %s']).split('\n');
  const removals = log.filter((line) => REMOVES.test(line) && !ALSO_MOVES.test(line)).slice(0, MOST_REMOVALS);
  for (const commit of removals.map((line) => line.slice(0, 40))) {
    const { before, after, renames } = await sidesOf(repository, `${commit}^`, commit);
    const follow = symbolFollower(before, after, renames);
    const remaining = new Set(after.flatMap(({ symbols }) => symbols.map(({ name }) => name)));
    const vanished = before.flatMap(({ path, symbols }) =>
      symbols
        .filter(({ name, isContainer }) => !isContainer && !remaining.has(name))
        .map((symbol) => ({ path, symbol })),
    );
    outcomes.push(
      ...vanished
        .slice(0, MOST_A_REMOVAL)
        .map((old) => ({ kind: 'Real deletions, and none named', isRight: follow(old) === null })),
    );
  }
}

printTable(
  [...groupBy(outcomes, ({ kind }) => [kind])].map(([kind, some]) => ({
    Cases: kind,
    Right: some.filter(({ isRight }) => isRight).length,
    Of: some.length,
  })),
);
if (skipped > 0) console.log(`${skipped} cases were left out, as their repositories are not in ${clones}.`);
