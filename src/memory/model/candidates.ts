import { changeKind } from '../extraction/change-kinds.ts';
import { ownSentences } from '../extraction/commit-decision.ts';
import { parseCommitMessage } from '../extraction/commit-message.ts';
import { WEIGHS_A_CHOICE } from '../extraction/passage-decision.ts';
import type { Source } from '../records.ts';
import { mayInstruct } from '../sessions/instructions.ts';
import { withoutPart } from '../sources/names.ts';

/** A shorter body has no room for a reason. */
const SHORTEST_BODY = 40;

export function isOpeningPost({ kind, ref }: Source): boolean {
  return (kind === 'pr' || kind === 'issue') && ref === withoutPart(ref);
}

function hasOwnProse({ title, text }: Source): boolean {
  if (text.length - title.length < SHORTEST_BODY || changeKind(title).isTrivial) return false;
  return (
    ownSentences(parseCommitMessage(text)).reduce((length, sentence) => length + sentence.text.length, 0) >=
    SHORTEST_BODY
  );
}

/** How much a model's reading of a source is worth, from 1 to 9, or 0 if it is not worth its tokens. */
export function valueOfReading(source: Source): number {
  const { kind, role, presence, trusted, proposal } = source;
  const finding = source.reading ? source.reading.ruleFinding : source.finding;
  if (presence !== 'present') return 0;
  // A conversation is the one source that gives a rule without a reason. What an agent said is never read.
  if (kind === 'session') return source.turn && (finding || mayInstruct(source.text)) ? (finding ? 8 : 3) : 0;
  const discount = trusted && !proposal ? 0 : 3;
  if (finding && !finding.withdrawn) return finding.reason ? Math.max(1, 4 + finding.importance - discount) : 0;
  if (kind === 'doc') return role !== 'record' && role !== 'changelog' && WEIGHS_A_CHOICE.test(source.text) ? 2 : 0;
  if (kind === 'commit') return hasOwnProse(source) ? 3 : 0;
  // A thread's decision may be in its comments, so its opening post stands for it however short.
  return isOpeningPost(source) ? Math.max(1, (kind === 'pr' ? 4 : 1) - discount) : 0;
}
