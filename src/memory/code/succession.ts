import type { TracedLine } from '../records.ts';
import type { Change, DiffLine, Side } from './change.ts';
import { isLiteral, type Word, weightOf, weightOfWord } from './lines.ts';

const LEAST_SCORE = 0.55;
const BONUS = { sameHunk: 0.15, sameFile: 0.08 };
/** A formatter may have moved a word to the next line. */
const WORTH_BESIDE = 0.8;
const BESIDE = [-2, -1, 1, 2];
/** An edit that keeps a line and none of its core still leaves this much of it. */
const LEAST_LEFT = 0.3;
/** An heir that is less alike than this may be another line that shares the core by chance. */
const SAME_LINE = 0.6;

interface Heir {
  line: DiffLine;
  /** The share of the core that it has. */
  kept: number;
  alike: number;
  score: number;
}

function keptBy(core: Word[], line: DiffLine, added: Side): number {
  const isBeside = (word: Word): boolean =>
    BESIDE.some(
      (offset) =>
        added.lines[line.index + offset]?.hunk === line.hunk && added.lines[line.index + offset]?.words.includes(word),
    );
  let kept = 0;
  for (const word of core)
    kept += weightOfWord(word) * (line.words.includes(word) ? 1 : isBeside(word) ? WORTH_BESIDE : 0);
  return kept / weightOf(core);
}

function heirOf({ core }: TracedLine, old: DiffLine, { added }: Change): Heir | null {
  const bonusOf = (line: DiffLine): number =>
    line.hunk === old.hunk ? BONUS.sameHunk : line.file === old.file ? BONUS.sameFile : 0;
  const candidates = added.alikeTo(old).map(([line, alike]) => ({ line, alike, start: alike / 2 + bonusOf(line) }));
  let best: Heir | null = null;
  for (const { line, alike, start } of candidates.sort((a, b) => b.start - a.start)) {
    const least: number = best?.score ?? LEAST_SCORE;
    // Not even the whole core would lift this line, or any after it, above the best.
    if (start + 0.5 <= least) break;
    const kept = keptBy(core, line, added);
    if (start + kept / 2 > least) best = { line, kept, alike, score: start + kept / 2 };
  }
  return best;
}

/** What a change makes of a traced line that it removes: the same line elsewhere, an edit of it, or its end. */
export function successorOf(traced: TracedLine, old: DiffLine, change: Change): TracedLine {
  const twins = change.added.withHash(old.hash);
  const moved = twins.find(({ file }) => file === old.file) ?? twins[0];
  if (moved) return { ...traced, path: moved.file.path };
  const undone = (how: 'removed' | 'revalued'): TracedLine => ({ ...traced, undone: { by: change.name, how } });
  const heir = heirOf(traced, old, change);
  if (!heir) return undone('removed');

  const { words, file, hash } = heir.line;
  const fresh = words.filter((word) => !old.words.includes(word));
  const left = traced.core.filter((word) => words.includes(word));
  const losesValue = traced.core.some((word) => isLiteral(word) && !words.includes(word));
  if (losesValue && fresh.some(isLiteral) && heir.alike >= 0.5) return undone('revalued');
  if (heir.kept < 0.2 && fresh.length === 0) return undone('removed');
  // New words take the place of lost ones, so that a renamed name is followed from here on.
  const core = [...left, ...fresh].slice(0, traced.core.length);
  const kept =
    Math.round(100 * traced.kept * (LEAST_LEFT + (1 - LEAST_LEFT) * heir.kept) * Math.min(1, heir.alike / SAME_LINE)) /
    100;
  return { ...traced, path: file.path, hash, core: core.length > 0 ? core : words, kept };
}
