import { unique } from '../collections.ts';
import type { Candidates } from '../ports.ts';
import type { Relevance } from './relevance.ts';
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

export function isOnTask({ score, coverage, matched }: Relevance, terms: string[], { total }: Candidates): boolean {
  const P = (n: string, d: number): number => Number(process.env[n] ?? d);
  return (
    matched >= 2 &&
    coverage >= P('COV', 0.3) &&
    (score / Math.log(Math.max(total, 500)) >= P('SC', 1.2) || coverage >= P('HI', 0.6)) &&
    terms.length > 0
  );
}
