import type { Meilisearch } from 'meilisearch';
import { sortBy, uniqueBy } from '../../memory/collections.ts';
import type { Candidates, IndexEntry } from '../../memory/ports.ts';
import { asWord } from './documents.ts';

/** The server reads no more words of a query than this. */
const MOST_WORDS = 10;
const MOST_LISTS = 10;

/** The space at the end keeps the last word from being taken as a prefix. */
function queryOf(terms: string[]): string {
  return `${terms.slice(0, MOST_WORDS).map(asWord).join(' ')} `;
}

async function countTerms(
  client: Meilisearch,
  indexUid: string,
  terms: string[],
): Promise<Omit<Candidates, 'entries'>> {
  // As a phrase, a word is never split in two.
  const queries = ['', ...terms.map((term) => `"${asWord(term)}"`)].map((q) => ({ indexUid, q, limit: 0 }));
  const { results } = await client.multiSearch({ queries });
  const [total = 0, ...counts] = results.map((result) => result.estimatedTotalHits ?? 0);
  const counted = terms
    .map((term, position): [string, number] => [term, counts[position] ?? 0])
    .filter(([, count]) => count > 0);
  return { total, frequencies: new Map(sortBy(counted, ([, count]) => [count])) };
}

/**
 * The server has no "any of these words": it keeps the first word and drops the others from the end. So the terms go
 * rarest first, and each further list starts one term later.
 */
export async function findCandidates(
  client: Meilisearch,
  indexUid: string,
  terms: string[],
  limit: number,
): Promise<Candidates> {
  const { total, frequencies } = await countTerms(client, indexUid, terms);
  const rarest = [...frequencies.keys()];
  const lists = rarest.slice(0, MOST_LISTS).map((_, start) => rarest.slice(start));
  if (lists.length === 0) return { entries: [], frequencies, total };
  const each = Math.ceil((4 * limit) / lists.length);
  const { results } = await client.multiSearch({
    queries: lists.map((list) => ({ indexUid, q: queryOf(list), limit: each })),
  });
  return {
    entries: uniqueBy(
      results.flatMap(({ hits }) => hits as IndexEntry[]),
      ({ id }) => id,
    ),
    frequencies,
    total,
  };
}
