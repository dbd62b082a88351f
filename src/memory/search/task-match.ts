import { unique } from '../collections.ts';
import type { Candidates } from '../ports.ts';
import { type Relevance, SMALLEST_SAMPLE } from './relevance.ts';
import { tokenize } from './tokenize.ts';

/** The start of a prompt says what it wants. The rest is mostly what was pasted. */
const READ_CHARACTERS = 1500;

/** Requests use these whatever they are about. */
const ASKING = new Set(
  tokenize(`please thanks thank ok okay yes yeah sure let go ahead continue try want need like help look see show tell explain make
    add write create change update fix run check now also just good great think know get going thing way new code work`),
);

export function taskTerms(prompt: string): string[] {
  return unique(tokenize(prompt.slice(0, READ_CHARACTERS).replace(/```[\s\S]*?(?:```|$)/g, ' '))).filter(
    (term) => !ASKING.has(term),
  );
}

const LEAST_COVERAGE = 0.25;
/** In units of the rarest term's weight, so that it means the same in a project of any size. */
const LEAST_SCORE = 1.1;
/** A short prompt cannot reach that score, and must be covered this well instead. */
const AMPLE_COVERAGE = 0.6;

export function isOnTask({ score, coverage, matched }: Relevance, { total }: Candidates): boolean {
  const isStrong = score >= LEAST_SCORE * Math.log(Math.max(total, SMALLEST_SAMPLE)) || coverage >= AMPLE_COVERAGE;
  return matched >= 2 && coverage >= LEAST_COVERAGE && isStrong;
}
