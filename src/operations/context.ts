import * as z from 'zod/mini';
import { uniqueBy } from '../memory/collections.ts';
import { namedCodeTerms } from '../memory/extraction/code-terms.ts';
import { anchorsAt } from '../memory/sources/finding.ts';
import { estimateTokens } from '../memory/text.ts';
import { PLAIN } from '../memory/wording.ts';
import { labels, text, wholeNumber } from './fields.ts';
import { defineOperation } from './operation.ts';
import { anchoredAt } from './reading/anchored.ts';
import { checked } from './reading/checked.ts';
import { queryTerms, search } from './reading/search.ts';
import { asHit, type Hit, hitsText, type Recalled, recalled } from './recall.ts';
import { resolvePlace } from './resolve-place.ts';

const CONSIDERED = 24;
const MOST_ANCHORED = 4;
/** A task is wordier than a question, so a hit may cover less of it. It must still be near the best hit. */
const WEAKEST_HIT = { coverage: 0.12, shareOfBest: 0.5 };

/** It says what is to be done, and the rest says to what. */
const OPENING_VERB = /^(?:add|change|fix|update|modify|edit|implement|improve|refactor|make)\s+(?=\S)/i;

export const context = defineOperation({
  name: 'context',
  input: z.object({
    task: text.check(z.trim(), z.minLength(1)),
    at: labels,
    budget: z._default(wholeNumber(1, 100_000), 1000),
  }),

  async run(session, { task, at, budget }): Promise<Recalled> {
    const brain = await session.open('read');
    const topic = task.replace(OPENING_VERB, '');
    const terms = queryTerms(topic);
    const given = await Promise.all(at.map((place) => resolvePlace(brain, session.host.directory, place)));
    const [anchored, matches] = await Promise.all([
      anchoredAt(brain, [...given, ...anchorsAt(namedCodeTerms(task).filter((term) => /[./]/.test(term)))], CONSIDERED),
      search(brain, topic, CONSIDERED),
    ]);
    const best = Math.max(0, ...matches.map(({ coverage }) => coverage));
    const weakest = Math.max(WEAKEST_HIT.coverage, best * WEAKEST_HIT.shareOfBest);
    const relevant = matches.filter(({ coverage }) => coverage >= weakest).map(({ item }) => item);
    const about = anchored.filter(({ status, violated }) => status === 'current' || violated).slice(0, MOST_ANCHORED);
    const rules = about.filter(({ sources }) => sources.length === 0);
    const ordered = uniqueBy([...rules, ...relevant.slice(0, MOST_ANCHORED), ...about, ...relevant], ({ id }) => id);
    const items = await checked(
      brain,
      ordered.filter(({ trusted, closed }) => trusted && !closed),
    );

    const hits: Hit[] = [];
    let spent = 0;
    for (const hit of items.map((item) => asHit(item, terms))) {
      const cost = estimateTokens(`${hitsText([hit], PLAIN)}\n`);
      if (spent + cost > budget) break;
      hits.push(hit);
      spent += cost;
    }
    if (hits.length === 0 && items.length > 0)
      return { hits, answered: false, note: 'No hit fits in the budget. Raise it.' };
    return recalled(brain, hits, hits.length > 0);
  },
});
