import type { Candidates, IndexEntry } from '../ports.ts';

export const FIELD_WEIGHTS = { title: 2, body: 1, code: 0.75 } as const;

/** Of a longer query, an index seeks only this many terms: the rarest. */
export const MOST_SOUGHT_TERMS = 32;

/** BM25's constants: how soon repeats stop counting, and how much length counts against a field. */
const SATURATION = 1.2;
const LENGTH_PENALTY = 0.5;
/** Fixed, so that a score does not depend on which engine chose the candidates. */
const TYPICAL_LENGTH = { title: 8, body: 50, code: 80 } as const;

/** A few entries are no sample of the language: a word that all ten of them hold is not thereby a common word. */
export const SMALLEST_SAMPLE = 500;

const FIELDS = ['title', 'body', 'code'] as const;

export interface Relevance {
  id: string;
  score: number;
  /** The share of the query's terms that the entry holds, each weighted by its rarity. */
  coverage: number;
  /** How many of them it holds. */
  matched: number;
}

function rarity(frequency: number, total: number): number {
  return Math.log(1 + (Math.max(total - frequency, 0) + 0.5) / (frequency + 0.5));
}

function weightedCounts(entry: IndexEntry, wanted: Map<string, number>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const field of FIELDS) {
    const terms = entry[field].split(' ');
    const length = 1 - LENGTH_PENALTY + (LENGTH_PENALTY * terms.length) / TYPICAL_LENGTH[field];
    for (const term of terms) {
      if (wanted.has(term)) counts.set(term, (counts.get(term) ?? 0) + FIELD_WEIGHTS[field] / length);
    }
  }
  return counts;
}

/** BM25F over the candidates, best first. Entries that hold no term are left out. */
export function scoreCandidates(terms: string[], { entries, frequencies, total }: Candidates): Relevance[] {
  const rarities = new Map(
    terms.map((term) => [term, rarity(frequencies.get(term) ?? 1, Math.max(total, SMALLEST_SAMPLE))]),
  );
  const attainable = [...rarities.values()].reduce((sum, value) => sum + value, 0);
  return entries
    .map((entry) => {
      let score = 0;
      let covered = 0;
      const counts = weightedCounts(entry, rarities);
      for (const [term, count] of counts) {
        const weight = rarities.get(term) ?? 0;
        score += (weight * count) / (count + SATURATION);
        covered += weight;
      }
      return { id: entry.id, score: score * entry.weight, coverage: covered / attainable, matched: counts.size };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || (a.id < b.id ? -1 : 1));
}
