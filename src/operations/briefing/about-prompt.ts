import { statSync } from 'node:fs';
import { join } from 'node:path';
import { cardKey, type SymbolCard } from '../../memory/code/callers.ts';
import { shortName } from '../../memory/code/symbols.ts';
import { unique, uniqueBy } from '../../memory/collections.ts';
import { placeText } from '../../memory/conditions/condition.ts';
import { namedCodeTerms } from '../../memory/extraction/code-terms.ts';
import { symbolKey } from '../../memory/links.ts';
import type { Place } from '../../memory/records.ts';
import type { Line, Section } from '../../memory/sessions/briefing.ts';
import type { Whereabouts } from '../../memory/sessions/cleaning.ts';
import type { HookEvent } from '../../memory/sessions/event.ts';
import type { Journal } from '../../memory/sessions/journal.ts';
import { truncate } from '../../memory/text.ts';
import type { Brain } from '../session.ts';
import { clashesIn, memoriesAbout } from './about-files.ts';
import { aboutTask } from './about-task.ts';
import { driftOf, linesOf } from './drift.ts';
import { isTellable } from './tellable.ts';

const MOST_SYMBOLS = 2;
const MOST_CHANGES = 2;

/** Of the symbols that have memories. A name that many have is no one symbol. */
async function namedSymbols({ store }: Brain, terms: string[]): Promise<Place[]> {
  const names = terms
    .filter((term) => !/^-|\/[^:]*$/.test(term))
    .map((term) => term.replaceAll('::', '.').replace(/\(.*/, ''));
  if (names.length === 0) return [];
  const keys = names.map(symbolKey);
  const [verdicts, unplaced] = await Promise.all([store.verdictsAt(keys), store.unplacedAt(keys)]);
  const anchors = uniqueBy(
    [...verdicts, ...(await store.memories(unplaced))].flatMap((each): Place[] => each.anchors),
    placeText,
  );
  return names
    .flatMap((name) => {
      const same = anchors.filter(({ symbol }) => symbol && shortName(symbol) === shortName(name));
      const exact = same.filter((place) => `.${placeText(place).replace('::', '.')}`.endsWith(`.${name}`));
      return [exact, same].find(({ length }) => length === 1) ?? [];
    })
    .slice(0, MOST_SYMBOLS);
}

async function cardLines(brain: Brain, { path, symbol }: Place): Promise<Line[]> {
  const card = await brain.store.state<SymbolCard>(cardKey(path, symbol ?? ''));
  if (!card || !symbol) return [];
  const changes = await brain.store.latestCommits(path, shortName(symbol), MOST_CHANGES);
  const parts = [
    `${path}: ${card.signature}`,
    card.callers.length > 0 && `likely callers: ${card.callers.slice(0, 4).join(', ')}`,
    changes.length > 0 &&
      `recent changes: ${changes.map(({ date, title }) => `${date.slice(0, 10)} "${truncate(title, 70)}"`).join(', ')}`,
    await driftOf(brain, path, card.date),
  ];
  return [{ key: cardKey(path, symbol), text: parts.filter(Boolean).join('; ') }];
}

export async function aboutPrompt(
  brain: Brain,
  journal: Journal,
  event: HookEvent,
  where: Whereabouts,
  prompt: string,
): Promise<Section[]> {
  const terms = namedCodeTerms(prompt.replace(/(?<=^|\s)@(?=[\w.]+[/.])/g, ''));
  const isThere = (path: string | null): path is string =>
    path !== null && statSync(join(brain.repository?.directory ?? '', path), { throwIfNoEntry: false }) !== undefined;
  const paths = unique(
    terms
      .filter((term) => /[./]/.test(term))
      .map((term) => where.pathOf(term.replace(/:.*/, '')))
      .filter(isThere),
  );
  const symbols = await namedSymbols(brain, terms);
  const files = paths
    .filter((path) => !symbols.some((place) => place.path === path))
    .map((path) => ({ path, symbol: null }));
  const [anchored, onTask] = await Promise.all([
    memoriesAbout(brain, event, [...symbols, ...files]),
    aboutTask(brain, prompt, (item) => isTellable(item, event.host)),
  ]);
  return [
    clashesIn(journal, event, unique([...paths, ...symbols.map(({ path }) => path)])),
    {
      heading: 'This may bear on the request:',
      lines: await linesOf(brain, [...anchored.slice(0, 3), ...onTask, ...anchored.slice(3)]),
    },
    {
      heading: 'The code that it names:',
      lines: (await Promise.all(symbols.map((place) => cardLines(brain, place)))).flat(),
      reserve: 450,
    },
  ];
}
