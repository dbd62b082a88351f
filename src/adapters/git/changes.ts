import type { WordUse } from '../../memory/code/callers.ts';
import type { FileDiff } from '../../memory/code/change.ts';
import type { DiffFilter, TreeChanges } from '../../memory/code/port.ts';
import { parseDiff } from './diffs.ts';
import { unquotePath } from './patch.ts';
import type { Repository } from './repository.ts';
import { GitError, git, gitBytes, gitLines, gitOrNull } from './run.ts';

const NAME_STATUS = ['--name-status', '--no-ext-diff', '--no-textconv', '-l2000'];

/** Comparing contents needs blobs that a partial clone may lack. It can still tell files that moved unchanged. */
async function statusLines(directory: string, [command = '', ...args]: string[]): Promise<string[][]> {
  for (const detection of ['-M', '-M100%']) {
    try {
      const lines = await gitLines(directory, [command, ...NAME_STATUS, detection, ...args, '--']);
      return lines.map((line) => line.split('\t').map(unquotePath));
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
    }
  }
  return [];
}

/** Between a commit and another, or else the working tree. */
export async function treeChanges({ directory }: Repository, from: string, to: string | null): Promise<TreeChanges> {
  const rows = await statusLines(directory, to ? ['diff-tree', '-r', from, to] : ['diff-index', from]);
  const renames = rows.flatMap(([, old, next]): [string, string][] => (old && next ? [[old, next]] : []));
  return { paths: new Set(rows.flatMap((row) => row.slice(1))), renames: new Map(renames) };
}

/** The lines that differ between a commit and another, or else the tracked files of the working tree. */
export async function diffBetween(
  { directory }: Repository,
  from: string,
  to: string | null,
  filter: DiffFilter,
): Promise<FileDiff[]> {
  const options = [
    '--patch',
    '--unified=0',
    '--find-renames',
    '-l400',
    '--no-ext-diff',
    '--no-textconv',
    '--ignore-submodules',
  ];
  const args = to ? ['diff-tree', '-r', ...options, from, to] : ['diff-index', ...options, from];
  const patch = await gitBytes(directory, [...args, '--'], { config: ['core.bigFileThreshold=1m'] });
  return parseDiff(Buffer.concat([Buffer.from('\n'), patch]), filter);
}

/** The files of the working tree that git tracks, or those that it neither tracks nor ignores. */
export async function workingFiles({ directory }: Repository, which: 'tracked' | 'untracked'): Promise<string[]> {
  const options = which === 'tracked' ? [] : ['--others', '--exclude-standard'];
  return (await git(directory, ['ls-files', '-z', ...options])).split('\0').filter(Boolean);
}

const GREP = [
  'grep',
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

async function grep(
  { directory }: Repository,
  commit: string | null,
  options: string[],
  globs: string[],
): Promise<WordUse[]> {
  const output = await gitOrNull(directory, [...GREP, ...options, ...(commit ? [commit] : []), '--', ...globs]);
  return (output?.split('\n') ?? []).map((row) => {
    const [path = '', line, text = ''] = row.split('\0');
    return { path: commit ? path.slice(commit.length + 1) : path, line: Number(line), text };
  });
}

/** The lines that hold a word, in a commit or else in the tracked files of the working tree. */
export function findWord(
  repository: Repository,
  commit: string | null,
  word: string,
  extensions: string[],
): Promise<WordUse[]> {
  return grep(
    repository,
    commit,
    ['-e', word],
    extensions.map((extension) => `*.${extension}`),
  );
}

/** Those of the words that stand in a file that counts, in a commit or else in the working tree. */
export async function wordsPresent(
  repository: Repository,
  commit: string | null,
  words: string[],
  counts: (path: string) => boolean,
): Promise<Set<string>> {
  const options = ['-o', ...(commit ? [] : ['--untracked']), ...words.flatMap((word) => ['-e', word])];
  const uses = words.length > 0 ? await grep(repository, commit, options, []) : [];
  return new Set(uses.filter(({ path }) => counts(path)).map(({ text }) => text));
}
