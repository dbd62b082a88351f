import { groupBy, sortBy } from '../collections.ts';
import type { Ruling, Trace, TracedLine } from '../records.ts';
import { shortRef } from '../sources/names.ts';
import type { Change } from './change.ts';
import { isLiteral, weightOf, wordsOf } from './lines.ts';
import { subjectOf, WHOLE_FILE } from './trace.ts';

/** The name of a change that is no commit. */
export const UNCOMMITTED = 'uncommitted';

/** With less of it left, a change no longer holds. */
const LEAST_SURVIVAL = 0.35;
/** What is left counts for this much once a later commit has said that it ends the change. */
const AFTER_DECLARATION = 0.4;
const MOST_LEFT_BY_UNDOING = 0.75;
const TELLING = 8;
const ENDS_SOMETHING =
  /\b(?:revert|remov|drop|replac|instead|switch|no longer|deprecat|undo|roll.?back|get rid|stop|don.t|do not|default|migrat)/i;

function weigh(lines: TracedLine[], shareOf: (line: TracedLine) => number = () => 1): number {
  return lines.reduce((sum, line) => sum + line.weight * shareOf(line), 0);
}

/** Whether a commit that undoes lines of another says that it means to: by naming it, or by ending what it is about. */
export function isDeclared({ topic }: Trace, commit: string, { message }: Change): boolean {
  const subject = subjectOf(message);
  if (message.includes(commit.slice(0, 7))) return true;
  return ENDS_SOMETHING.test(subject) && weightOf(wordsOf(subject).filter((word) => topic.includes(word))) >= 2;
}

/** How much of a change is left, from 0 to 1. */
export function survivalOf({ lines, topic, isRemoval }: Trace): number {
  // The message gave the value as its point.
  if (
    lines.some(
      ({ undone, core }) => undone?.how === 'revalued' && core.some((word) => isLiteral(word) && topic.includes(word)),
    )
  )
    return 0;
  const [added, removed] = [lines.filter((line) => !line.isRemoval), lines.filter((line) => line.isRemoval)];
  // A common line that comes back alone was more likely written anew.
  const isByChance = (line: TracedLine): boolean =>
    line.undone?.how === 'restored' &&
    line.weight < TELLING &&
    added.length > 0 &&
    !lines.some((other) => other !== line && other.undone?.by === line.undone?.by);
  const left = (line: TracedLine): number => (line.undone && !isByChance(line) ? 0 : line.kept);
  const counted = isRemoval ? lines : added;
  const share = counted.length > 0 ? weigh(counted, left) / weigh(counted) : 1;
  const stillAway = removed.length > 0 ? weigh(removed, left) / weigh(removed) : 1;
  return share * stillAway * (lines.some(({ undone }) => undone?.isDeclared) ? AFTER_DECLARATION : 1);
}

/** The undone lines of the one change that did most, a declared one first. */
export function mainUndoing({ lines }: Trace): TracedLine[] {
  const groups = groupBy(lines, ({ undone }) => (undone ? [undone.by] : [])).values();
  const order = (some: TracedLine[]): (number | boolean)[] => [
    some[0]?.undone?.by !== UNCOMMITTED,
    !some.some(({ undone }) => undone?.isDeclared),
    -weigh(some),
  ];
  const [main = []] = sortBy(groups, order);
  return sortBy(main, ({ undone, weight }) => [undone?.how !== 'revalued', -weight]);
}

export function deedOf({ undone, path, hash }: TracedLine): string {
  if (undone?.how === 'revalued') return `changed a value that it set in ${path}`;
  if (undone?.how === 'restored') return `brought back what it removed from ${path}`;
  return hash === WHOLE_FILE ? `deleted ${path}` : `removed its code from ${path}`;
}

function undoingGrounds(line: TracedLine): string {
  const by = line.undone?.by;
  return `the code has changed: ${by === UNCOMMITTED ? 'your working tree' : by ? shortRef(`commit:${by}`) : 'a merge'} ${deedOf(line)}`;
}

/** Null if the change left nothing to check. */
export function rulingOn(trace: Trace): Ruling | null {
  const [first] = trace.lines;
  if (!first) return null;
  const survival = survivalOf(trace);
  if (survival >= LEAST_SURVIVAL) {
    if (first.hash === WHOLE_FILE)
      return { status: 'current', grounds: 'its files are still there; it changed no code that can be traced' };
    if (trace.isRemoval || first.isRemoval)
      return { status: 'current', grounds: 'the code that it removed has not come back' };
    return {
      status: 'current',
      grounds: `${survival > 0.8 ? 'its change' : 'much of its change'} is still in the code`,
    };
  }
  const [line] = mainUndoing(trace);
  if (!line?.undone)
    return { status: 'stale', grounds: `the code has changed: later commits rewrote it in ${first.path}` };
  return line.undone.isDeclared && line.undone.by
    ? { status: 'superseded', grounds: `${undoingGrounds(line)}, and says so`, by: `commit:${line.undone.by}` }
    : { status: 'stale', grounds: undoingGrounds(line) };
}

/** Whether one change undid a good part of what held before it. A person reviews the answer, so it errs towards yes. */
export function isUndoneBetween(before: Trace, after: Trace): boolean {
  const was = survivalOf(before);
  return (
    was >= LEAST_SURVIVAL && survivalOf(after) < was * MOST_LEFT_BY_UNDOING && before.lines[0]?.hash !== WHOLE_FILE
  );
}
