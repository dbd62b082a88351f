import type { TracedLine } from '../records.ts';
import { type Change, type DiffLine, likeness } from './change.ts';
import { isLiteral, weightOf } from './lines.ts';

const LEAST_SCORE = 0.55;
const BONUS = { sameHunk: 0.15, sameFile: 0.08 };
/** A formatter may have moved a word to the next line. */
const WORTH_BESIDE = 0.8;
const BESIDE = [-2, -1, 1, 2];
/** An edit that keeps a line and none of its core still leaves this much of it. */
const LEAST_LEFT = 0.3;

interface Heir {
  line: DiffLine;
  /** The share of the core that it has. */
  kept: number;
  alike: number;
  score: number;
}

function heirOf({ core }: TracedLine, old: DiffLine, { added }: Change): Heir | null {
  let best: Heir | null = null;
  for (const line of added.near(old)) {
    const alike = likeness(old.words, line.words);
    const bonus = line.hunk === old.hunk ? BONUS.sameHunk : line.file === old.file ? BONUS.sameFile : 0;
    const least: number = best?.score ?? LEAST_SCORE;
    if (alike === 0 || (1 + alike) / 2 + bonus <= least) continue;
    const around = BESIDE.flatMap((offset) => {
      const next = added.lines[line.index + offset];
      return next?.hunk === line.hunk ? next.words : [];
    });
    const missing = core.filter((word) => !line.words.includes(word));
    const kept =
      1 -
      (weightOf(missing) - WORTH_BESIDE * weightOf(missing.filter((word) => around.includes(word)))) / weightOf(core);
    const score = (kept + alike) / 2 + bonus;
    if (score > least) best = { line, kept, alike, score };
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
  const kept = Math.round(100 * traced.kept * (LEAST_LEFT + (1 - LEAST_LEFT) * heir.kept)) / 100;
  return { ...traced, path: file.path, hash, core: core.length > 0 ? core : words, kept };
}
