import type { FileDiff, Hunk } from '../../memory/code/change.ts';
import type { DiffFilter } from '../../memory/code/port.ts';
import { FILE_START, HUNK_START, unquotePath } from './patch.ts';

function hunksOf(text: string): Hunk[] {
  const hunks: Hunk[] = [];
  let hunk: Hunk | undefined;
  for (const line of text.split('\n')) {
    if (line[0] === '+') hunk?.added.push(line.slice(1));
    else if (line[0] === '-') hunk?.removed.push(line.slice(1));
    else if (line[0] === '@') {
      hunk = { line: Number.parseInt(line.slice(line.indexOf('+') + 1), 10), removed: [], added: [] };
      hunks.push(hunk);
    }
  }
  return hunks;
}

function headerOf(header: string): Omit<FileDiff, 'hunks'> {
  const [, from, to] = /\nrename from (.*)\nrename to (.*)/.exec(header) ?? [];
  if (from && to) return { kind: 'changed', oldPath: unquotePath(from), path: unquotePath(to) };
  // The first line names the same path twice, so its second half is the path, whatever that holds.
  const names = header.split('\n', 1)[0] ?? '';
  const path = unquotePath(names.slice((names.length + 1) / 2)).slice(2);
  return {
    kind: header.includes('\nnew file') ? 'added' : header.includes('\ndeleted file') ? 'deleted' : 'changed',
    oldPath: path,
    path,
  };
}

/** Reads a patch that has no context lines, and a line break before its first file. */
export function parseDiff(patch: Buffer, filter: DiffFilter): FileDiff[] {
  const files: FileDiff[] = [];
  for (let start = patch.indexOf(FILE_START); start >= 0; ) {
    const next = patch.indexOf(FILE_START, start + 1);
    const part = patch.subarray(start + FILE_START.length, next < 0 ? undefined : next);
    const hunksAt = part.indexOf(HUNK_START);
    const file = headerOf(part.toString('utf8', 0, hunksAt < 0 ? undefined : hunksAt));
    const isRead = hunksAt >= 0 && (filter.reads(file.oldPath) || filter.reads(file.path));
    if (filter.lists(file.oldPath) || filter.lists(file.path))
      files.push({ ...file, hunks: isRead ? hunksOf(part.toString('utf8', hunksAt + 1)) : [] });
    start = next;
  }
  return files;
}
