import { unique } from '../../memory/collections.ts';
import { conditionText, parseCondition, placeText } from '../../memory/conditions/condition.ts';
import { citedValues } from '../../memory/conditions/matching.ts';
import type { Conditions, Place, Ruling } from '../../memory/records.ts';
import { breachesOf } from './breaches.ts';
import { isThere, linesAt } from './places.ts';
import type { SymbolReader } from './symbol-reader.ts';

/** What the code can be asked of a memory, apart from the trace of its commit. */
export interface Claims extends Conditions {
  cited?: string[];
  /** As they were first named, and in the same order as they are now. */
  named: Place[];
  anchors: Place[];
  hasExisted: boolean;
}

export function hasConditions({ premises = [], rules = [] }: Conditions): boolean {
  return premises.length + rules.length > 0;
}

export function moverOf({ named, anchors }: Pick<Claims, 'named' | 'anchors'>): (place: Place) => Place {
  return (place) => {
    const same = named.findIndex(({ path, symbol }) => path === place.path && symbol === place.symbol);
    const inFile = named.findIndex(({ path, symbol }) => path === place.path && !symbol);
    return anchors[same] ?? { ...place, path: anchors[inFile]?.path ?? place.path };
  };
}

export async function isAnyThere(reader: SymbolReader, places: Place[]): Promise<boolean> {
  for (const place of places) if (await isThere(reader, place)) return true;
  return false;
}

/** The numbers that a text cites from these places, as conditions. */
export async function valuesCited(reader: SymbolReader, text: string, places: Place[]): Promise<string[]> {
  const cited: string[] = [];
  for (const place of places) {
    const { lines = [] } = (await linesAt(reader, place)) ?? {};
    cited.push(...citedValues(text, lines).map((each) => conditionText({ type: 'value', place, ...each })));
  }
  return unique(cited);
}

/** Nothing if there is nothing to check. A premise comes first, as a rule that is no longer needed cannot be violated. */
export async function judge(reader: SymbolReader, claims: Claims): Promise<Ruling | undefined> {
  const { premises = [], rules = [], cited = [], anchors, hasExisted } = claims;
  const failing = async (conditions: string[], lead: string, cause?: Ruling['cause']): Promise<Ruling | undefined> => {
    for (const condition of conditions) {
      const [breach] = await breachesOf(reader, parseCondition(condition), moverOf(claims));
      if (breach) return { status: 'stale', grounds: `${lead}: ${breach.fact}`, at: breach.at, cause };
    }
    return undefined;
  };
  const failed =
    (await failing(premises, 'no longer needed', 'unneeded')) ?? (await failing(rules, 'violated', 'violated'));
  if (failed) return failed;

  const isAnchored = await isAnyThere(reader, anchors);
  if (hasExisted && !isAnchored && anchors.length > 0)
    return {
      status: 'stale',
      grounds: `the code has changed: ${anchors.slice(0, 2).map(placeText).join(' and ')} ${anchors.length > 1 ? 'are' : 'is'} gone`,
    };
  const revalued = isAnchored ? await failing(cited, 'the code has changed') : undefined;
  if (revalued) return revalued;
  if (hasConditions(claims))
    return {
      status: 'current',
      grounds: `its ${premises.length === 0 ? 'rules' : rules.length === 0 ? 'premises' : 'premises and rules'} hold`,
    };
  if (isAnchored && cited.length > 0) return { status: 'current', grounds: 'the code has the values that it cites' };
  return isAnchored
    ? { status: 'current', grounds: 'what it is about is still there; its words are not checked' }
    : undefined;
}
