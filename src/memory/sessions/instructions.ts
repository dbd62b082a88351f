import { splitSentences } from '../extraction/sentences.ts';
import { collapseWhitespace } from '../text.ts';
import {
  CHOICE,
  FOR_GOOD,
  FOR_ONCE,
  GENERAL_HINTS,
  MUSING,
  OPENER,
  POINTS_BACK,
  REQUEST,
  RULE,
  SUPPORTING_HINTS,
} from './instruction-cues.ts';

/** Something that a person said which is meant to last. */
export interface Instruction {
  kind: 'correction' | 'decision';
  /** Exact substrings of the message. */
  sentences: string[];
}

const LONGEST_SENTENCE = 400;
const LONGEST_HINTED = 300;
const MOST_SENTENCES = 4;
/** A longer message is a brief for one task, whose "never" and "always" end with it. */
const LONGEST_REMARK = 700;

function plain(sentence: string): string {
  return collapseWhitespace(sentence)
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/\b(don|aren|let|that)(t|s)\b/g, "$1'$2")
    .replace(/\*\*|__/g, '');
}

/** Code, quotations, logs and marked-up pastes are someone else's words. */
function ownSentences(message: string): string[] {
  const own = message.replace(
    /```[\s\S]*?(?:```|(?![\s\S]))|<([a-z_-]+)>[\s\S]*?<\/\1>|^\s*>.*$|["“][^"”\n]{30,400}["”]/gim,
    '\n\n',
  );
  const isPastedDoc = /^#{1,3} \S/m.test(own);
  return isPastedDoc
    ? []
    : splitSentences(own).filter((sentence) => sentence.length <= LONGEST_SENTENCE && message.includes(sentence));
}

/** Whether a model could find something lasting in a message, where the rules find nothing. */
export function mayInstruct(message: string): boolean {
  const text = plain(message.slice(0, 1500));
  return (
    text.length >= 16 && !/[?？]$/.test(text) && (!REQUEST.test(text) || GENERAL_HINTS.some((hint) => hint.test(text)))
  );
}

/** No one sentence of it is a rule, but the whole says how things are done. */
function hinted(sentences: string[], isWritten: (sentence: string) => boolean): Instruction | null {
  const texts = sentences.map(plain);
  const whole = texts.join(' ');
  if (
    whole.length > LONGEST_HINTED ||
    REQUEST.test(whole) ||
    texts.some((text) => MUSING.test(text) || FOR_ONCE.test(text))
  )
    return null;
  const kept = sentences.filter(
    (sentence, index) => !REQUEST.test(texts[index] ?? '') && !(sentence.length > 20 && isWritten(sentence)),
  );
  const said = kept.map(plain).join(' ');
  const count = (hints: readonly RegExp[]): number => hints.filter((hint) => hint.test(said)).length;
  const isLasting = count(GENERAL_HINTS) > 0 && count(GENERAL_HINTS) + count(SUPPORTING_HINTS) >= 2;
  return isLasting ? { kind: 'correction', sentences: kept.slice(0, MOST_SENTENCES) } : null;
}

/** A one-off instruction, a question and a what-if are none. Nor is what `isWritten` finds in the project's instruction files. */
export function findInstruction(message: string, isWritten: (sentence: string) => boolean): Instruction | null {
  const sentences = ownSentences(message);
  const isRemark = sentences.join(' ').length <= LONGEST_REMARK;
  const kindOf = (sentence: string, index: number): Instruction['kind'] | null => {
    const text = plain(sentence);
    if (
      MUSING.test(text) ||
      FOR_ONCE.test(text) ||
      isWritten(sentence) ||
      FOR_ONCE.test(plain(sentences[index + 1] ?? '').replace(/^.{25,}/, ''))
    )
      return null;
    if (FOR_GOOD.test(text) || (isRemark && !REQUEST.test(text) && RULE.test(text))) return 'correction';
    return isRemark && CHOICE.test(text) ? 'decision' : null;
  };
  const kinds = sentences.map(kindOf);
  const kind = kinds.find((each) => each === 'correction') ?? kinds.find(Boolean);
  if (!kind) return hinted(sentences, isWritten);
  // What follows a rule often says what to do instead, or why.
  const explains = (sentence: string): boolean =>
    /^(?:use|prefer|it|its|they|that|this|we|our|otherwise|because|store|keep)\b/.test(plain(sentence)) &&
    !MUSING.test(plain(sentence)) &&
    !FOR_ONCE.test(plain(sentence));
  const kept = sentences
    .filter(
      (sentence, index) =>
        kinds[index] ||
        (kinds[index - 1] && explains(sentence) && !/\n\s*\n\s*$/.test(message.slice(0, message.indexOf(sentence)))) ||
        (kinds[index + 1] && POINTS_BACK.test(plain(sentences[index + 1] ?? ''))),
    )
    .slice(0, MOST_SENTENCES);
  return { kind, sentences: kept };
}

/** Without the "No," that answered the agent. */
export function asStatement(sentences: string[]): string {
  // A "no" with no pause after it is part of what is said, as in "no floats".
  const opener = new RegExp(
    OPENER.replace('no+|', 'no+(?=[,.:;!–—-]| (?:never|always|we|use|don))|').replace('|stop|', '|'),
    'i',
  );
  const text = collapseWhitespace(sentences.join(' ')).replace(opener, '');
  return text.replace(/^[a-z](?=[a-z']* )/, (letter) => letter.toUpperCase());
}
