import type { SymbolReader } from '../../activities/anchoring/symbol-reader.ts';
import { resolveCommit } from '../../adapters/git/refs.ts';
import { uniqueBy } from '../../memory/collections.ts';
import { placeText } from '../../memory/conditions/condition.ts';
import { BrainError } from '../../memory/errors.ts';
import { namedCodeTerms } from '../../memory/extraction/code-terms.ts';
import type { Anchor, Place } from '../../memory/records.ts';
import { uniqueSymbol } from '../reading/code.ts';
import { resolvePlace } from '../resolve-place.ts';
import type { Brain, Session } from '../session.ts';

const MOST_NAMED = 3;

async function namedPlaces({ repository }: Brain, reader: SymbolReader | null, words: string): Promise<Place[]> {
  if (!repository || !reader) return [];
  const names = namedCodeTerms(words)
    .filter((term) => /^[A-Za-z_$][\w$]*(?:(?:\.|::)[\w$]+)*$/.test(term))
    .slice(0, MOST_NAMED);
  // The note matters more than a guess at its place, so a repository that cannot be searched gives none.
  return (await Promise.all(names.map((name) => uniqueSymbol(repository, reader, name).catch(() => null)))).filter(
    (place) => place !== null,
  );
}

/** The places that were given or, with none, the symbols that the words name, and then those that its conditions name. A place may be one that is yet to be made. */
export async function anchorsFor(
  session: Session,
  brain: Brain,
  reader: SymbolReader | null,
  { given, words, implied }: { given: string[]; words: string; implied: Place[] },
): Promise<Anchor[]> {
  const resolved = await Promise.all(given.map((place) => resolvePlace(brain, session.host.directory, place)));
  for (const { problem } of resolved) {
    if (problem?.isLikelyTypo) throw new BrainError('usage', problem.message);
    if (problem) session.host.observer.remark(`${problem.message} The anchor is kept as you gave it.`);
  }
  const places = [...(given.length > 0 ? resolved : await namedPlaces(brain, reader, words)), ...implied];
  const fingerprint = places.length > 0 && brain.repository ? await resolveCommit(brain.repository, 'HEAD') : null;
  return uniqueBy(places, placeText).map(({ path, symbol }) => ({
    path,
    symbol,
    fingerprint,
  }));
}
