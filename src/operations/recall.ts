import * as z from 'zod/mini';
import { LAST_BUILD } from '../activities/build-log.ts';
import { uniqueBy } from '../memory/collections.ts';
import { type Item, isMemory } from '../memory/items.ts';
import { excerptFor } from '../memory/search/excerpt.ts';
import { hitText, type Styles } from '../memory/wording.ts';
import { labels, text, wholeNumber } from './fields.ts';
import { defineOperation } from './operation.ts';
import { anchoredAt } from './reading/anchored.ts';
import { checked, checkedMemories } from './reading/checked.ts';
import { keptMemories, openThreads } from './reading/kept.ts';
import { queryTerms, search } from './reading/search.ts';
import { resolvePlace } from './resolve-place.ts';
import type { Brain } from './session.ts';

/** A hit that covers less of the query than this shares a word with it and no more. */
export const WEAKEST_ANSWER = 0.25;

export interface Hit extends Item {
  /** For a raw source, the part that bears on the query. */
  excerpt?: string;
}

export interface Recalled {
  hits: Hit[];
  answered: boolean;
  /** Why there is no answer, and what to do about it. */
  note: string | null;
}

export function asHit(item: Item, terms: string[]): Hit {
  if (isMemory(item)) return item;
  const body = item.text.startsWith(item.title) ? item.text.slice(item.title.length) : item.text;
  return { ...item, excerpt: excerptFor(body.replace(/^#+ .*\n/, ''), terms, 300) };
}

export async function recalled(brain: Brain, hits: Hit[], answered: boolean): Promise<Recalled> {
  if (answered) return { hits, answered, note: null };
  const finding =
    hits.length > 0
      ? 'No close match: these share only a few words with the question.'
      : 'Nothing is recorded about this.';
  const isBuilt = (await brain.store.state(LAST_BUILD)) !== null;
  const advice = ` The history of ${brain.project.name} has not been read yet: run \`brain build\`.`;
  return { hits, answered, note: isBuilt ? finding : finding + advice };
}

export function hitsText(hits: Hit[], styles: Styles): string {
  return hits.map((hit) => hitText(hit, styles, hit.excerpt)).join('\n');
}

/** Open threads get up to half of the room, and more if few memories are kept. */
async function standingHits(brain: Brain, limit: number): Promise<Item[]> {
  const [kept, threads] = await Promise.all([
    keptMemories(brain, limit, checkedMemories),
    openThreads(brain, limit, checkedMemories),
  ]);
  return [...kept.slice(0, limit - Math.min(threads.length, Math.floor(limit / 2))), ...threads].slice(0, limit);
}

export const recall = defineOperation({
  name: 'recall',
  input: z.object({ query: z._default(text, ''), at: labels, limit: z._default(wholeNumber(1, 200), 8) }),

  async run(session, { query, at, limit }): Promise<Recalled> {
    const brain = await session.open('read');
    if (!query.trim() && at.length === 0) {
      const hits = await standingHits(brain, limit);
      return hits.length > 0
        ? recalled(brain, hits, true)
        : { hits, answered: false, note: 'Nothing is kept and no thread is open. Give a query to search the history.' };
    }
    const terms = queryTerms(query);
    const [anchored, matches] = await Promise.all([
      anchoredAt(
        brain,
        await Promise.all(at.map((place) => resolvePlace(brain, session.host.directory, place))),
        limit,
      ),
      search(brain, query, limit),
    ]);
    const found = matches.map(({ item }) => item);
    const isAnchored = (item: Item): boolean => anchored.some(({ id }) => id === item.id);
    const room = limit - Math.min(found.length, Math.floor(limit / 2));
    const items = uniqueBy([...found.filter(isAnchored), ...anchored.slice(0, room), ...found], ({ id }) => id);
    const answered = anchored.length > 0 || matches.some(({ coverage }) => coverage >= WEAKEST_ANSWER);
    return recalled(
      brain,
      (await checked(brain, items.slice(0, limit))).map((item) => asHit(item, terms)),
      answered,
    );
  },
});
