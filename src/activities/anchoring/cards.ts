import { languageOf } from '../../adapters/symbols/languages.ts';
import { cardKey, likelyCallers, type SymbolCard, type WordUse } from '../../memory/code/callers.ts';
import { shortName, signatureOf } from '../../memory/code/symbols.ts';
import { uniqueBy } from '../../memory/collections.ts';
import type { Store } from '../../memory/ports.ts';
import type { Place } from '../../memory/records.ts';
import { redact } from '../../memory/redaction/redact.ts';
import { ago, DAY_MS } from '../../memory/sessions/journal.ts';
import { truncate } from '../../memory/text.ts';
import type { SymbolReader } from './symbol-reader.ts';

const CALLERS_LIFE_MS = 7 * DAY_MS;
const MOST_USES = 40;
const CALL = /[A-Za-z_$][\w$]*(?=\()/g;

async function callsOf(
  { code }: SymbolReader,
  places: Place[],
  lists: (path: string) => boolean,
): Promise<Map<string, WordUse[]>> {
  const uses = new Map(places.map(({ symbol }): [string, WordUse[]] => [shortName(symbol ?? ''), []]));
  const languages = new Set(places.map(({ path }) => languageOf(path)));
  const paths =
    places.length > 0 ? (await code.paths()).filter((path) => languages.has(languageOf(path)) && lists(path)) : [];
  for await (const [path, content] of code.texts(paths)) {
    for (const [index, text] of content.split('\n').entries()) {
      for (const name of (text.includes('(') && text.match(CALL)) || []) {
        const found = uses.get(name);
        if (found && found.length < MOST_USES) found.push({ path, line: index + 1, text });
      }
    }
  }
  return uses;
}

/** The cards of the symbols among these places, as state. Callers take a pass over the code, so known ones are kept for a week, unless `isAnew`. */
export async function cardsOf(
  store: Store,
  reader: SymbolReader,
  all: Place[],
  { lists, isAnew }: { lists(path: string): boolean; isAnew: boolean },
): Promise<Record<string, SymbolCard>> {
  const keyOf = ({ path, symbol }: Place): string => cardKey(path, symbol ?? '');
  const places = uniqueBy(
    all.filter(({ path, symbol }) => symbol && lists(path)),
    keyOf,
  );
  const known =
    isAnew || places.length === 0 ? new Map<string, SymbolCard>() : await store.states<SymbolCard>(places.map(keyOf));
  for (const [key, { called }] of known) if (called < ago(CALLERS_LIFE_MS)) known.delete(key);
  const calls = await callsOf(
    reader,
    places.filter((place) => !known.has(keyOf(place))),
    lists,
  );
  const cards: [string, SymbolCard][] = [];
  for (const place of places) {
    const { lines = [], symbols = [] } = (await reader.parse(place.path)) ?? {};
    const declared = symbols.find(({ name }) => name === place.symbol);
    if (!declared) continue;
    const callers =
      known.get(keyOf(place))?.callers ??
      likelyCallers(calls.get(shortName(declared.name)) ?? [], place.path, declared);
    cards.push([
      keyOf(place),
      {
        signature: signatureOf(lines, declared),
        callers,
        date: ago(0),
        called: known.get(keyOf(place))?.called ?? ago(0),
      },
    ]);
  }
  const signatures = await redact(cards.map(([, { signature }]) => signature));
  return Object.fromEntries(
    cards.map(([key, card], index) => [key, { ...card, signature: truncate(signatures[index] ?? '', 300) }]),
  );
}
