import { unquotePath } from './patch.ts';
import type { Repository } from './repository.ts';
import { GitError, git, gitLines, gitOrNull } from './run.ts';

export interface TreeChanges {
  /** Under their old and their new names. */
  paths: Set<string>;
  renames: Map<string, string>;
}

const NAME_STATUS = ['--name-status', '--no-ext-diff', '--no-textconv', '-l2000'];

/** Comparing contents needs blobs that a partial clone may lack. It can still tell files that moved unchanged. */
async function statusLines(directory: string, args: string[], input?: string): Promise<string[][]> {
  for (const detection of ['-M', '-M100%']) {
    try {
      const lines = await gitLines(
        directory,
        ['diff-tree', '-r', '--no-commit-id', ...NAME_STATUS, detection, ...args],
        { input },
      );
      return lines.map((line) => line.split('\t').map(unquotePath));
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
    }
  }
  return [];
}

export async function treeChanges({ directory }: Repository, from: string, to: string): Promise<TreeChanges> {
  const rows = await statusLines(directory, [from, to]);
  const renames = rows.flatMap(([, old, next]): [string, string][] => (old && next ? [[old, next]] : []));
  return { paths: new Set(rows.flatMap((row) => row.slice(1))), renames: new Map(renames) };
}

/** For each name that a file had in the history of `to`, or since `from`, the last name that it was given. */
export async function renameHistory(
  { directory }: Repository,
  from: string | null,
  to: string,
): Promise<Map<string, string>> {
  const commits = await git(directory, ['rev-list', '--no-merges', to, ...(from ? [`^${from}`] : []), '--']);
  const latest = new Map<string, string>();
  for (const [, old, next] of await statusLines(directory, ['--stdin', '--diff-filter=R'], `${commits}\n`)) {
    if (old && next && !latest.has(old)) latest.set(old, latest.get(next) ?? next);
  }
  return latest;
}

export interface WordUse {
  path: string;
  line: number;
  text: string;
}

/** The lines that hold a word, in the tracked files of the working tree or, in a bare repository, of HEAD. */
export async function findWord(
  { directory, bare }: Repository,
  word: string,
  extensions: string[],
): Promise<WordUse[]> {
  const options = [
    '-I',
    '-n',
    '-w',
    '-F',
    '-z',
    '--no-color',
    '--no-column',
    '--full-name',
    '--no-textconv',
    '--no-recurse-submodules',
  ];
  const output = await gitOrNull(directory, [
    'grep',
    ...options,
    '-e',
    word,
    ...(bare ? ['HEAD'] : []),
    '--',
    ...extensions.map((extension) => `*.${extension}`),
  ]);
  return (output?.split('\n') ?? []).map((row) => {
    const [path = '', line, text = ''] = row.split('\0');
    return { path: bare ? path.slice('HEAD:'.length) : path, line: Number(line), text };
  });
}
