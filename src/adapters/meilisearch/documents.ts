import type { Settings } from 'meilisearch';
import type { IndexEntry } from '../../memory/ports.ts';

export const ENTRY_FIELDS: (keyof IndexEntry)[] = ['id', 'title', 'body', 'code', 'weight'];

/** Only features that every version from 1.5 on has. The terms are ours, so the server must not second-guess them. */
export const INDEX_SETTINGS: Settings = {
  searchableAttributes: ['terms'],
  displayedAttributes: ENTRY_FIELDS,
  rankingRules: ['words', 'weight:desc'],
  typoTolerance: { enabled: false },
  // The counts of a term stop at this number.
  pagination: { maxTotalHits: 10_000_000 },
};

/** The server would split and fold any other characters in its own way. */
export function asWord(term: string): string {
  return /^[a-z0-9]+$/.test(term) ? term : `0x${Buffer.from(term).toString('hex')}`;
}

/** As separate values, the terms are too far apart for the server to index each pair of them, its slowest work. */
export function documentOf(entry: IndexEntry): IndexEntry & { terms: string[] } {
  const terms = new Set(`${entry.title} ${entry.body} ${entry.code}`.split(' ').filter(Boolean));
  return { ...entry, terms: Array.from(terms, asWord) };
}
