import { unquotePath } from './patch.ts';
import { missingObjects } from './refs.ts';
import type { Repository } from './repository.ts';
import { GitError, git, gitBytes, gitLines, isoDate, splitRecords, streamGit } from './run.ts';

export interface TrackedFile {
  path: string;
  blob: string;
}

export type Content = { text: string } | { problem: 'missing' | 'too-large' | 'binary' };

export interface FileHistory {
  added: string;
  changed: string;
  /** Who added it. */
  author: string | null;
}

/** Regular files only: no symbolic links or submodules. */
export async function listFiles({ directory }: Repository, commit: string): Promise<TrackedFile[]> {
  const entries = (await git(directory, ['ls-tree', '-r', '-z', '--full-tree', commit])).split('\0');
  return entries
    .filter((entry) => entry.startsWith('100'))
    .map((entry) => {
      const tab = entry.indexOf('\t');
      return { path: entry.slice(tab + 1), blob: entry.slice('100644 blob '.length, tab) };
    });
}

async function sizesOf({ directory }: Repository, blobs: string[]): Promise<Map<string, number>> {
  const lines = await gitLines(directory, ['cat-file', '--batch-check', '--buffer'], {
    input: blobs.map((blob) => `${blob}\n`).join(''),
  });
  return new Map(
    lines.map((line) => line.split(' ')).flatMap(([blob = '', , size]) => (size ? [[blob, Number(size)]] : [])),
  );
}

/** The content of blobs of `commit`. Never fetches. */
export async function readBlobs(
  repository: Repository,
  commit: string,
  blobs: string[],
  maxBytes: number,
): Promise<Map<string, Content>> {
  const contents = new Map<string, Content>(blobs.map((blob) => [blob, { problem: 'missing' }]));
  if (blobs.length === 0) return contents;
  const sizes = await sizesOf(repository, blobs).catch(async (error) => {
    if (!(error instanceof GitError)) throw error;
    const missing = await missingObjects(repository, [commit]);
    return sizesOf(
      repository,
      blobs.filter((blob) => !missing.has(blob)),
    );
  });
  for (const blob of sizes.keys()) contents.set(blob, { problem: 'too-large' });
  const wanted = [...sizes].filter(([, size]) => size <= maxBytes);
  const output = await gitBytes(repository.directory, ['cat-file', '--batch', '--buffer'], {
    input: wanted.map(([blob]) => `${blob}\n`).join(''),
  });
  let position = 0;
  for (const [blob, size] of wanted) {
    const start = output.indexOf('\n', position) + 1;
    const bytes = output.subarray(start, start + size);
    contents.set(blob, bytes.includes(0) ? { problem: 'binary' } : { text: bytes.toString() });
    position = start + size + 1;
  }
  return contents;
}

/**
 * When each file was last changed. For those in `traced`, also when it was added, through moves that changed nothing.
 * The walk ends as soon as all is known, or where a partial clone's trees do.
 */
export async function fileHistory(
  { directory }: Repository,
  commit: string,
  paths: string[],
  traced: string[],
): Promise<Map<string, FileHistory>> {
  const histories = new Map<string, FileHistory>();
  /** From the name at the point that the walk has reached, to the name now. */
  const sought = new Map(paths.map((path) => [path, path]));
  const isTraced = new Set(traced);
  const args = [
    'log',
    '--no-merges',
    '--root',
    '--no-color',
    '--no-relative',
    '--name-status',
    '-M100%',
    '--encoding=UTF-8',
    '--format=%x00%at %an',
    commit,
    '--',
  ];
  try {
    for await (const records of splitRecords(streamGit(directory, args), Buffer.from([0]), Number.POSITIVE_INFINITY)) {
      for (const record of records) {
        const [header = '', ...changes] = record.toString().split('\n');
        for (const change of changes) {
          const name = unquotePath(change.slice(change.lastIndexOf('\t') + 1));
          const path = sought.get(name);
          if (path === undefined) continue;
          const [seconds, ...author] = header.split(' ');
          const date = isoDate(seconds);
          histories.set(path, { added: date, changed: histories.get(path)?.changed ?? date, author: author.join(' ') });
          if (!isTraced.has(path) || /^[AR]/.test(change)) sought.delete(name);
          if (isTraced.has(path) && change.startsWith('R')) sought.set(unquotePath(change.split('\t')[1] ?? ''), path);
        }
      }
      if (sought.size === 0) break;
    }
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
  }
  return histories;
}
