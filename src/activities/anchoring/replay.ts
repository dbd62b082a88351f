import { setImmediate } from 'node:timers/promises';
import { type Commit, readCommits } from '../../adapters/git/commits.ts';
import { parseDiff } from '../../adapters/git/diffs.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import { Change } from '../../memory/code/change.ts';
import { copyAmong, mayBeCopied } from '../../memory/code/copies.ts';
import { lineHash } from '../../memory/code/lines.ts';
import type { Code, DiffFilter } from '../../memory/code/port.ts';
import { HashedFile, reconciled } from '../../memory/code/reconcile.ts';
import { groupBy } from '../../memory/collections.ts';
import { isDocPath } from '../../memory/documents/doc-paths.ts';
import { touchesOnlySupport } from '../../memory/extraction/change-kinds.ts';
import type { PathFilter } from '../../memory/paths/path-filter.ts';
import type { Trace, TracedLine } from '../../memory/records.ts';

const COMMITS_AT_ONCE = 500;
/** A package may be called `doc`. */
const DOC_FOLDER = /(?<=^|\/)doc\/(?=[^/]*\.(?:go|rs|java|ts)$)/;

/** Tests and docs repeat a change without being it, so their lines are not traced. */
export function tracingFilter(verdictOn: PathFilter): DiffFilter {
  const known = new Map<string, boolean>();
  const lists = (path: string): boolean => verdictOn(path) === 'read';
  const reads = (path: string): boolean => {
    if (!known.has(path))
      known.set(path, lists(path) && !isDocPath(path) && !touchesOnlySupport([path.replace(DOC_FOLDER, '')]));
    return known.get(path) === true;
  };
  return { lists, reads, isWhole: true };
}

/** The changes of these commits, in the same order. Git works on the next batch while the caller takes this one. */
export async function* changesOf(
  repository: Repository,
  shas: string[],
  filter: DiffFilter,
): AsyncGenerator<[Change, Commit]> {
  const read = (start: number): Promise<Commit[]> =>
    readCommits(repository, shas.slice(start, start + COMMITS_AT_ONCE), filter);
  let next = read(0);
  for (let start = 0; start < shas.length; start += COMMITS_AT_ONCE) {
    const commits = new Map((await next).map((commit) => [commit.sha, commit]));
    next = read(start + COMMITS_AT_ONCE);
    next.catch(() => undefined);
    for (const [index, sha] of shas.slice(start, start + COMMITS_AT_ONCE).entries()) {
      // Git stalls unless its pipe is emptied now and then.
      if (index % 2 === 0) await setImmediate();
      const commit = commits.get(sha);
      if (commit?.patch) yield [new Change(sha, commit.message, parseDiff(commit.patch, filter)), commit];
    }
  }
}

interface Held {
  trace: Trace;
  line: TracedLine;
}

function replace({ trace, line }: Held, next: TracedLine | null): void {
  trace.lines.splice(trace.lines.indexOf(line), 1, ...(next ? [next] : []));
}

function linesOf(traces: Trace[]): Held[] {
  return traces.flatMap((trace) => trace.lines.map((line) => ({ trace, line })));
}

/** Corrects traces by the code as it is, in the files for which `isChecked` holds. Gives those that it altered. */
export async function reconcile(
  code: Code,
  traces: Trace[],
  isChecked: (path: string) => boolean = () => true,
): Promise<Set<Trace>> {
  const byFile = groupBy(linesOf(traces), ({ line }) => (isChecked(line.path) ? [line.path] : []));
  const altered = new Set<Trace>();
  const correct = (path: string, file: HashedFile | null): void => {
    for (const held of byFile.get(path) ?? []) {
      const next = reconciled(held.line, file);
      if (next === held.line) continue;
      replace(held, next);
      altered.add(held.trace);
    }
    byFile.delete(path);
  };
  for await (const [path, text] of code.texts([...byFile.keys()])) correct(path, new HashedFile(text));
  // A file that is there and cannot be read, as in a partial clone, is no evidence.
  for (const path of [...byFile.keys()]) if (!(await code.has(path))) correct(path, null);
  return altered;
}

/** Finds removed lines in the files to which they had been copied. */
export async function findCopies(code: Code, traces: Trace[], filter: DiffFilter): Promise<void> {
  const lost = groupBy(linesOf(traces), ({ line }) => (line.undone?.how === 'removed' ? [line.hash] : []));
  if (lost.size === 0) return;
  const found: { hash: number; path: string; text: string }[] = [];
  for await (const [path, content] of code.texts((await code.paths()).filter(filter.reads))) {
    for (const text of content.split('\n')) {
      const hash = lineHash(text);
      if (lost.has(hash) && mayBeCopied(text)) found.push({ hash, path, text });
    }
  }
  for (const [hash, holders] of groupBy(found, (each) => [each.hash])) {
    for (const held of lost.get(hash) ?? []) {
      const { undone: _, ...line } = held.line;
      const path = copyAmong(
        holders.map((each) => each.path),
        line.path,
        holders[0]?.text ?? '',
      );
      if (path) replace(held, { ...line, path });
    }
  }
}
