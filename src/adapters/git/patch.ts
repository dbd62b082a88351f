/** Reads what `git diff-tree --raw --patch` prints for one commit. */

import type { DiffFilter } from '../../memory/code/port.ts';

const MOST_PATHS = 100;
/** How many bytes of a diff are kept, and the least that one file gets of them. */
const SAMPLE_BYTES = 4000;
const SMALLEST_SHARE = 500;
export const FILE_START = Buffer.from('\ndiff --git ');
export const HUNK_START = Buffer.from('\n@@ ');
const NEWLINE = 0x0a;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

export interface Patch {
  paths: string[];
  /** The blobs that the diff compares. */
  blobs: string[];
  /** A sample of the lines that were added or removed, each after its sign, with the names of the functions that they are in. */
  changedLines: string;
}

export function unquotePath(path: string): string {
  if (!path.startsWith('"')) return path;
  return path
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length > 1 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}

/** Both names of the file in a patch header, as a renamed file may have been one that is skipped. */
function headerPaths(header: string): string[] {
  return [...header.matchAll(/^(?:---|\+\+\+) (?!\/dev\/null)(.*?)\t?$/gm)].map(([, name = '']) =>
    unquotePath(name).slice(2),
  );
}

function sampleOf(output: Buffer, from: number, share: number, filter: DiffFilter): string {
  let sample = '';
  for (let start = from; start >= 0 && sample.length < SAMPLE_BYTES; ) {
    const next = output.indexOf(FILE_START, start + 1);
    const file = output.subarray(start, next < 0 ? undefined : next + 1);
    const hunks = file.indexOf(HUNK_START);
    if (hunks >= 0 && headerPaths(file.toString('utf8', 0, hunks)).every(filter.reads)) {
      // Whole lines only: half a secret would not be recognized as one.
      sample += file.toString('utf8', hunks, file.lastIndexOf(NEWLINE, hunks + share));
    }
    start = next;
  }
  return sample.replace(/\n(?:@@ [^@]*@@|\\.*)/g, '\n');
}

export function parsePatch(output: Buffer, filter: DiffFilter): Patch {
  const firstFile = output.indexOf(FILE_START);
  const paths: string[] = [];
  const blobs: string[] = [];
  for (const line of output.toString('utf8', 0, firstFile < 0 ? undefined : firstFile).split('\n')) {
    if (!line.startsWith(':')) continue;
    const [facts = '', ...names] = line.split('\t');
    const path = unquotePath(names.at(-1) ?? '');
    blobs.push(...facts.split(' ').slice(2, 4));
    if (path && paths.length < MOST_PATHS && filter.lists(path)) paths.push(path);
  }
  const share = Math.max(SMALLEST_SHARE, Math.floor(SAMPLE_BYTES / Math.max(1, paths.filter(filter.reads).length)));
  return { paths, blobs, changedLines: filter.isWhole ? '' : sampleOf(output, firstFile, share, filter) };
}
