import { entriesOf, isIndexIncomplete } from '../../activities/index-entries.ts';
import { shortName } from '../../memory/code/symbols.ts';
import { byId, groupBy, unique, uniqueBy } from '../../memory/collections.ts';
import { BrainError } from '../../memory/errors.ts';
import { namedCodeTerms } from '../../memory/extraction/code-terms.ts';
import { type Item, sourceItem } from '../../memory/items.ts';
import { symbolKey } from '../../memory/links.ts';
import type { Candidates, IndexEntry } from '../../memory/ports.ts';
import type { Verdict } from '../../memory/records.ts';
import { rank } from '../../memory/search/ranking.ts';
import { type Relevance, scoreCandidates } from '../../memory/search/relevance.ts';
import { termsOf, tokenize } from '../../memory/search/tokenize.ts';
import type { Brain } from '../session.ts';
import { itemsOf, successorsOf } from './items.ts';

const FEWEST_CANDIDATES = 100;
const MOST_QUERY_TERMS = 2000;
/** How many of the records that wait for the index a search reads from the store instead. */
const UNINDEXED_READ = 50;

export interface Match {
  item: Item;
  /** The share of the query that it covers, from 0 to 1. */
  coverage: number;
}

export function queryTerms(query: string): string[] {
  return unique(tokenize(query)).slice(0, MOST_QUERY_TERMS);
}

/** The decisions whose code now lives in a symbol that the query names, each as if its title named it too. */
async function entriesAtSymbols({ store }: Brain, query: string): Promise<IndexEntry[]> {
  const names = namedCodeTerms(query).map((term) => shortName(term.replaceAll('::', '.')));
  const verdicts =
    names.length > 0
      ? byId((await store.verdictsAt(names.map(symbolKey))).slice(0, FEWEST_CANDIDATES))
      : new Map<string, Verdict>();
  return (await entriesOf(store, [...verdicts.keys()])).map((entry) => {
    const named = names.filter((name) =>
      verdicts.get(entry.id)?.anchors.some(({ symbol }) => symbol && shortName(symbol) === name),
    );
    return { ...entry, title: `${entry.title} ${termsOf(named.join(' '))}` };
  });
}

/** A memory can be recalled as soon as it is acknowledged, whether or not the index has caught up. */
export async function candidatesFor(brain: Brain, query: string, terms: string[], limit: number): Promise<Candidates> {
  const { store, index } = brain;
  // The queue is read first: a record that leaves it in between is in the index by then.
  const waiting = await store.queued('index', UNINDEXED_READ);
  const [atSymbols, indexed, unindexed] = await Promise.all([
    entriesAtSymbols(brain, query),
    index.candidates(terms, limit),
    entriesOf(
      store,
      waiting.map((task) => task.id),
    ),
  ]);
  if (indexed.entries.length === 0 && (await isIndexIncomplete(brain))) {
    throw new BrainError('failure', 'The search index has lost records that are stored. Run `brain reindex`.');
  }
  return { ...indexed, entries: uniqueBy([...atSymbols, ...unindexed, ...indexed.entries], (entry) => entry.id) };
}

/** For each id, what a reader gets: a source that is evidence gives way to its memory. */
export async function itemsFor(brain: Brain, ids: string[]): Promise<(id: string) => Item[]> {
  const { store } = brain;
  const [sources, evidence] = await Promise.all([store.sources(ids), store.linksTo('evidence', ids)]);
  const memories = byId(
    await itemsOf(brain, await store.memories(unique([...ids, ...evidence.map((link) => link.from)]))),
  );
  const citing = groupBy(evidence, (link) => [link.to]);
  const raw = byId(sources.filter((source) => source.presence === 'present'));
  const branch = brain.branch();
  return (id) => {
    const source = raw.get(id);
    // A section that has dropped its finding says something else now, and stands for itself.
    const standsAlone = source?.finding?.withdrawn !== undefined;
    const memoryIds = source ? (citing.get(id) ?? []).map((link) => link.from) : [id];
    const items = standsAlone ? [] : memoryIds.flatMap((memoryId) => memories.get(memoryId) ?? []);
    return items.length > 0 || !source ? items : [sourceItem(source, branch)];
  };
}

/** A superseded hit comes after the memory that holds now, and after those in between. */
async function withSuccessors(brain: Brain, matches: Match[], limit: number): Promise<Match[]> {
  const chains = matches.slice(0, limit).map(async ({ item, coverage }) => {
    const [latest, ...between] = (await successorsOf(brain, item)).reverse();
    return [...(latest ? [latest] : []), ...between.slice(0, 2), item].map((each) => ({ item: each, coverage }));
  });
  return uniqueBy((await Promise.all(chains)).flat(), ({ item }) => item.id).slice(0, limit);
}

export async function search(brain: Brain, query: string, limit: number): Promise<Match[]> {
  const terms = queryTerms(query);
  if (terms.length === 0) return [];
  const candidates = await candidatesFor(brain, query, terms, Math.max(FEWEST_CANDIDATES, limit * 4));
  // Several entries can stand for one hit, and status and age reorder the rest.
  const relevant: Relevance[] = scoreCandidates(terms, candidates).slice(0, Math.max(40, limit * 4));
  const itemsAt = await itemsFor(
    brain,
    relevant.map(({ id }) => id),
  );
  const scored = relevant.flatMap((relevance) => itemsAt(relevance.id).map((item) => ({ ...relevance, item })));
  const coverages = groupBy(scored, ({ item }) => [item.id]);
  const matches = rank(scored).map((item) => ({
    item,
    coverage: Math.max(...(coverages.get(item.id) ?? []).map(({ coverage }) => coverage)),
  }));
  return withSuccessors(brain, matches, limit);
}
