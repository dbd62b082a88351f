import { breachesOf, signaturesAt } from '../../activities/anchoring/breaches.ts';
import type { SymbolReader } from '../../activities/anchoring/symbol-reader.ts';
import { type Condition, conditionText, parseCondition, placeText } from '../../memory/conditions/condition.ts';
import { BrainError } from '../../memory/errors.ts';
import { isGlob } from '../../memory/paths/globs.ts';
import type { Place } from '../../memory/records.ts';
import { resolvePlace } from '../resolve-place.ts';
import type { Brain, Session } from '../session.ts';
import { redacted } from './amend.ts';

/** With its paths from the top of the repository, its symbol's full name, and the signature that it has now. */
async function completed(
  session: Session,
  brain: Brain,
  reader: SymbolReader,
  condition: Condition,
): Promise<Condition> {
  if (condition.type === 'dependency') return condition;
  const { path, symbol } = 'place' in condition ? condition.place : { path: condition.glob, symbol: null };
  const { problem, ...place } = await resolvePlace(brain, session.host.directory, placeText({ path, symbol }));
  if (problem) throw new BrainError('usage', `${problem.message} Nothing was remembered.`);
  if (!('place' in condition)) return { ...condition, glob: isGlob(path) && !path.includes('/') ? path : place.path };
  if (condition.type !== 'signature' || condition.signature) return { ...condition, place };
  const [signature] = await redacted(await signaturesAt(reader, place));
  if (!signature)
    throw new BrainError('usage', `The signatures in ${place.path} cannot be read, as its language is not known.`);
  return { ...condition, place, signature };
}

/** The stored forms of conditions and the places that they name. One that is false now is refused. */
export async function conditionsFor(
  session: Session,
  brain: Brain,
  reader: SymbolReader | null,
  typed: string[],
): Promise<{ texts: string[]; places: Place[] }> {
  const conditions: Condition[] = [];
  for (const parsed of typed.map(parseCondition)) {
    if (!reader)
      throw new BrainError(
        'usage',
        'A premise or rule is checked when it is set, so give it from within the repository.',
      );
    const condition = await completed(session, brain, reader, parsed);
    const [breach] = await breachesOf(reader, condition);
    if (breach)
      throw new BrainError(
        'usage',
        `"${conditionText(condition)}" is false now: ${breach.fact}. Nothing was remembered.`,
      );
    conditions.push(condition);
  }
  return {
    texts: conditions.map(conditionText),
    places: conditions.flatMap((each) =>
      'place' in each ? [each.place] : 'glob' in each ? [{ path: each.glob, symbol: null }] : [],
    ),
  };
}
