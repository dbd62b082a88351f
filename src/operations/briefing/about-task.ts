import { uniqueBy } from '../../memory/collections.ts';
import type { Item } from '../../memory/items.ts';
import { scoreCandidates } from '../../memory/search/relevance.ts';
import { isOnTask, taskTerms } from '../../memory/search/task-match.ts';
import { successorsOf } from '../reading/items.ts';
import { candidatesFor, itemsFor } from '../reading/search.ts';
import type { Brain } from '../session.ts';

const CANDIDATES = 40;
const CONSIDERED = 6;
const MOST_HITS = 3;
/** A hit must be about as good as the best. */
const SHARE_OF_BEST = 0.7;

/** The few memories that are clearly about a task, and none if none is. */
export async function aboutTask(brain: Brain, prompt: string, accepts: (item: Item) => boolean): Promise<Item[]> {
  const terms = taskTerms(prompt);
  if (terms.length < 2) return [];
  const candidates = await candidatesFor(brain, '', terms, CANDIDATES);
  const scored = scoreCandidates(terms, candidates);
  const fitting = scored
    .filter((each) => each.score >= SHARE_OF_BEST * (scored[0]?.score ?? 0) && isOnTask(each, candidates))
    .slice(0, CONSIDERED);
  if (fitting.length === 0) return [];
  const itemsAt = await itemsFor(
    brain,
    fitting.map(({ id }) => id),
  );
  const hits = uniqueBy(
    fitting.flatMap(({ id }) => itemsAt(id)),
    ({ id }) => id,
  )
    .filter(accepts)
    .slice(0, MOST_HITS);
  const withSuccessors = await Promise.all(
    hits.map(async (hit) => [...(await successorsOf(brain, hit)).slice(-1).filter(accepts), hit]),
  );
  return withSuccessors.flat();
}
