import { CommitCode } from '../../adapters/git/commit-code.ts';
import { resolveCommit } from '../../adapters/git/refs.ts';
import { type Condition, conditionText, parseCondition } from '../../memory/conditions/condition.ts';
import { BrainError } from '../../memory/errors.ts';
import type { Conditions, Source } from '../../memory/records.ts';
import { breachesOf } from '../anchoring/breaches.ts';
import { SymbolReader } from '../anchoring/symbol-reader.ts';
import type { ProjectContext } from '../context.ts';

const MOST_CONDITIONS = 3;

/** What a condition is about must stand in the source, or the model has made it up. */
function subjectOf(condition: Condition): string {
  if ('name' in condition) return condition.name;
  return 'pattern' in condition
    ? (condition.pattern.split('*')[0] ?? '')
    : (condition.place.symbol?.replace(/.*\./, '') ?? '');
}

function parsed(text: string): Condition[] {
  try {
    return [parseCondition(text)];
  } catch (error) {
    if (error instanceof BrainError) return [];
    throw error;
  }
}

/** Those of a model's conditions that were true when the source was written: at its own commit, or else at `commit`. */
export async function trueConditions(
  { repository, store }: ProjectContext,
  commit: string | null,
  source: Source,
  { premises = [], rules = [] }: Conditions,
): Promise<Conditions> {
  if (premises.length + rules.length === 0 || !source.trusted) return {};
  const then = source.kind === 'commit' ? await resolveCommit(repository, source.ref.slice('commit:'.length)) : commit;
  if (!then) return {};
  const reader = new SymbolReader(new CommitCode(repository, then), store);
  const kept: Conditions = {};
  for (const [role, texts] of [
    ['premises', premises],
    ['rules', rules],
  ] as const) {
    for (const condition of texts.slice(0, MOST_CONDITIONS).flatMap(parsed)) {
      const subject = subjectOf(condition).toLowerCase();
      const isGrounded =
        condition.type !== 'signature' && subject.length > 1 && source.text.toLowerCase().includes(subject);
      if (isGrounded && (await breachesOf(reader, condition)).length === 0)
        kept[role] = [...(kept[role] ?? []), conditionText(condition)];
    }
  }
  return kept;
}
