import { isDeepStrictEqual } from 'node:util';
import { unique } from '../memory/collections.ts';
import { sourceId } from '../memory/ids.ts';
import { isOpeningPost, valueOfReading } from '../memory/model/candidates.ts';
import { withModelWorkOf } from '../memory/model/reading.ts';
import type { Changes, Store, Task } from '../memory/ports.ts';
import type { Source } from '../memory/records.ts';
import { withoutPart } from '../memory/sources/names.ts';
import { goneSource } from '../memory/sources/withdrawal.ts';
import { familyOf } from './family.ts';

/** A source as it is stored and as it should be. Either may be absent. */
export interface Revision {
  stored: Source | undefined;
  next: Source | null;
}

function withModelWork({ stored, next }: Revision): Revision {
  return { stored, next: next && withModelWorkOf(stored, next) };
}

export function isChange(revision: Revision): boolean {
  const { stored, next } = withModelWork(revision);
  return !isDeepStrictEqual(stored ?? null, next);
}

export function countNew(revisions: Revision[]): number {
  return revisions.filter(({ stored, next }) => next?.presence === 'present' && !stored).length;
}

/** The branches of a source that `branch` holds too. The default branch, null, clears them for good. */
export function branchesWith(stored: Source | undefined, branch: string | null): string[] {
  if (branch === null) return [];
  if (stored?.presence !== 'present') return [branch];
  return stored.branches.length === 0 || stored.branches.includes(branch)
    ? stored.branches
    : [...stored.branches, branch];
}

/** Takes a source out of one view. What another view holds stays. */
export function leaving(stored: Source, branch: string | null, grounds: string): Revision {
  const isHeld = branch === null ? stored.branches.length === 0 : stored.branches.includes(branch);
  if (!isHeld || stored.presence !== 'present') return { stored, next: stored };
  const branches = stored.branches.filter((name) => name !== branch);
  return { stored, next: branches.length > 0 ? { ...stored, branches } : goneSource(stored, grounds) };
}

/** A source waits for a model whether or not one is chosen yet. A new comment has its whole thread read again. */
function readingTasks(sources: Source[]): Task[] {
  const comments = sources.filter(
    (source) => (source.kind === 'pr' || source.kind === 'issue') && !isOpeningPost(source),
  );
  return [
    ...tasksFor('extract', unique(comments.map(({ ref }) => sourceId(withoutPart(ref))))).map((task) => ({
      ...task,
      priority: 1,
    })),
    ...sources
      .map((source): Task => ({ step: 'extract', id: source.id, priority: valueOfReading(source) }))
      .filter(({ priority }) => priority),
  ];
}

/** Stores the revisions that change anything, and queues all that they may affect. */
export async function sourceChanges(store: Store, revisions: Revision[], isReread: boolean = false): Promise<Changes> {
  const changed = revisions.filter(isChange).map(withModelWork);
  const isRewritten = ({ stored, next }: Revision): boolean =>
    stored?.text !== next?.text || stored?.finding?.reason !== next?.finding?.reason;
  const toRead = (isReread ? revisions : changed.filter(isRewritten)).flatMap(({ next }) => next ?? []);
  const ids = changed.flatMap(({ stored, next }) => (next ?? stored)?.id ?? []);
  // Once a source has changed, nothing leads to the sources that only its old form mentioned.
  const formerFamily = await familyOf(
    store,
    changed.flatMap(({ stored }) => stored ?? []),
  );
  const affected = new Set([...ids, ...formerFamily.map((source) => source.id)]);
  return {
    sources: changed.flatMap(({ next }) => next ?? []),
    remove: changed.flatMap(({ stored, next }) => (stored && !next ? stored.id : [])),
    enqueue: [...tasksFor('deduplicate', affected), ...tasksFor('index', ids), ...readingTasks(toRead)],
  };
}

export function tasksFor(step: Task['step'], ids: Iterable<string>): Task[] {
  return Array.from(ids, (id) => ({ step, id }));
}
