import { sortBy } from '../collections.ts';
import type { Candidates } from '../ports.ts';
import type { Memory } from '../records.ts';
import { tokenize } from '../search/tokenize.ts';

const MOST_RIVALS = 3;
const LEAST_OVERLAP = 0.5;
const SHARED_FILE_BONUS = 0.15;
/** A term that more entries hold than this, and than one in a hundred, names no subject. */
const MOST_HOLDERS = 25;

/** They say what was done to a subject, and a reversal uses the opposite one. */
const VERBS = new Set(
  tokenize(
    'add use remove drop fix make switch replace change update allow enable disable stop support move set keep feat chore refactor',
  ),
);

/** Whether a memory can be merged with another, or replace it or be replaced. */
export function isComparable({ kind, status, trusted, tags, stage, branches }: Memory): boolean {
  const isSettled = status !== 'proposed' && stage !== 'rejected' && branches.length === 0;
  return (
    kind !== 'followup' &&
    kind !== 'handoff' &&
    trusted &&
    isSettled &&
    !tags.includes('doubted') &&
    !tags.includes('revert')
  );
}

export function subjectTerms({ title, rejected }: Pick<Memory, 'title' | 'rejected'>): string[] {
  return [...new Set(tokenize([title, ...rejected].join(' ')))].filter(
    (term) => !VERBS.has(term) && !/^\d+$/.test(term),
  );
}

/** The few memories that may be about the same thing. Only a model's verdict ever acts on this likeness. */
export function rivalsOf(memory: Memory, others: Memory[], { frequencies, total }: Candidates): Memory[] {
  const terms = subjectTerms(memory);
  const paths = new Set(memory.anchors.map(({ path }) => path));
  const isRare = (term: string): boolean => (frequencies.get(term) ?? 0) <= Math.max(MOST_HOLDERS, total / 100);
  const scored = others.flatMap((other) => {
    const theirs = subjectTerms(other);
    const shared = terms.filter((term) => theirs.includes(term));
    const bonus = other.anchors.some(({ path }) => paths.has(path)) ? SHARED_FILE_BONUS : 0;
    const score = shared.length / Math.min(terms.length, theirs.length) + bonus;
    const isAboutTheSame =
      shared.some(isRare) || (shared.length > 1 && shared.length === Math.min(terms.length, theirs.length));
    return other.id !== memory.id && isComparable(other) && isAboutTheSame && score >= LEAST_OVERLAP
      ? [{ other, score }]
      : [];
  });
  return sortBy(scored, ({ other, score }) => [-score, other.id])
    .slice(0, MOST_RIVALS)
    .map(({ other }) => other);
}
