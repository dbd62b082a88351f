import { sortBy, uniqueBy } from '../collections.ts';
import type { Item } from '../items.ts';
import type { Status } from '../records.ts';
import { withoutPart } from '../sources/names.ts';

/** Relevance leads. These only reorder hits that are about as relevant as each other. */
const STATUS_FACTORS: Record<Status, number> = { current: 1, proposed: 0.9, stale: 0.85, superseded: 0.85 };
const FRESHNESS_BONUS = 0.03;
const FRESHNESS_HALF_LIFE_MS = 365 * 24 * 3600 * 1000;
const IMPORTANCE_STEP = 0.01;
/** Each further hit from one doc counts for this much of the one before, so that no file fills the answer. */
const REPEAT_FACTOR = 0.75;

export interface ScoredItem {
  item: Item;
  score: number;
}

function adjusted({ item, score }: ScoredItem, newest: number): number {
  const freshness = 0.5 ** ((newest - Date.parse(item.date)) / FRESHNESS_HALF_LIFE_MS);
  const importance = (item.importance ?? 1) - 1;
  return (
    score * STATUS_FACTORS[item.status ?? 'current'] * (1 + FRESHNESS_BONUS * freshness + IMPORTANCE_STEP * importance)
  );
}

function bestFirst(scored: ScoredItem[]): ScoredItem[] {
  return sortBy(scored, ({ item, score }) => [-score, item.id]);
}

/** Each item once, at its best score. Age counts from the newest hit, so an answer does not drift with the clock. */
export function rank(scored: ScoredItem[]): Item[] {
  const newest = Math.max(...scored.map(({ item }) => Date.parse(item.date)));
  const ranked = bestFirst(scored.map((each) => ({ item: each.item, score: adjusted(each, newest) })));
  const seen = new Map<string, number>();
  const varied = uniqueBy(ranked, ({ item }) => item.id).map(({ item, score }) => {
    const origin = withoutPart(item.sources[0] ?? item.id);
    const repeats = seen.get(origin) ?? 0;
    seen.set(origin, repeats + 1);
    return { item, score: score * REPEAT_FACTOR ** repeats };
  });
  return bestFirst(varied).map(({ item }) => item);
}
