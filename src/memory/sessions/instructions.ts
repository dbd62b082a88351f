import { CAUSE, CAUSE_ABROAD } from '../extraction/cues.ts';
import { splitSentences } from '../extraction/sentences.ts';
import { collapseWhitespace } from '../text.ts';

/** Something that a person said which is meant to last. */
export interface Instruction {
  kind: 'correction' | 'decision';
  /** Exact substrings of the message. */
  sentences: string[];
}

const LONGEST_SENTENCE = 400;
const MOST_SENTENCES = 4;
/** A longer message is a brief for one task, whose "never" and "always" end with it. */
const LONGEST_REMARK = 700;

const OPENER = String.raw`^(?:(?:no+|nope|wait|stop|hey|ok(?:ay)?|actually|also|and|but|so|please|pls|again|btw|note|important|wrong|(?:that|this)(?:'s| is) (?:wrong|not right)|i (?:said|told you))\b[\s,.:;!–—-]*)*`;
const CLAUSE = `(?:${OPENER}|[,;:–—-] (?:so |and |but |please )*)`;

/** It says itself that it is meant to last. */
const FOR_GOOD =
  /\b(?:from now on|going forward|in (?:the )?future,|(?:in|for|across) (?:this|our|the whole) (?:repo(?:sitory)?|project|code ?base|team)\b.*\b(?:we|use|never|always|must|should|don't|do not|prefer)|(?:we|use|never|always)\b.*\b(?:in|for) (?:this|our) (?:repo(?:sitory)?|project|code ?base)|(?:our|the) (?:rule|convention|policy) is|as a rule)|^(?:please )?remember(?: that|:|,| we| never| always)/;
const RULE = new RegExp(
  [
    String.raw`${CLAUSE}(?:(?:you|we) (?:should |must |can |will )?)?(?:never(?! ?mind| (?:thought|knew|said|seen|heard|got|saw|had|did|used|worked|happen))|always(?! (?:fail|get|see|thought|forg[eo]t|ha[ds]|been|returns|happen|seem))) \w`,
    `${CLAUSE}(?:don't|do not|stop) (?:ever |use |using )`,
    String.raw`${CLAUSE}we (?:don't|do not|only|no longer) (?:use|allow|commit|write|support|mock|edit|push)\b`,
    `${CLAUSE}(?:i |we )?prefer .+ (?:over|to|instead of|rather than) `,
    String.raw`\b(?:must|should) (?:always|never) `,
    `${CLAUSE}we use .+(?:, not|instead of|rather than) `,
    String.raw`^(?:no+|nope|wrong)\b[\s,.:;!–—-]+(?:please )?(?:we )?use \S+.*(?:, not|instead of|rather than) `,
    String.raw`(?:^|[\s,])(?:никогда не|всегда (?:используй|пиши|запускай)|(?:verwende|benutze|nutze) (?:nie(?:mals)?|immer)|(?:nunca|siempre) us[ae]s?|n'utilise[z]? jamais|utilise[z]? toujours)\s|永远不要|以后(?:都|不要|请)|不要再|今後は`,
  ].join('|'),
);
const CHOICE = new RegExp(
  String.raw`${CLAUSE}(?:let's|let us|we(?:'ll| will|'re going to| are going to)) (?:use|go with|switch to|stick (?:with|to)|standardi[sz]e on|adopt|keep using)\b|\b(?:we|i)(?:'ve| have)? (?:decided|agreed|settled on)\b|^decision:`,
);
const SWAP = new RegExp(String.raw`${OPENER}(?:use|switch to) \S+.*(?:, not|instead of|rather than) `);
const FOR_ONCE =
  /\b(?:for now|for the moment|(?:just )?this (?:once|time)|right now|today|temporar\w+|yet\b|until|(?:in|for|on|during) (?:this|that) (?:one )?(?:file|function|method|case|test|task|pr|commit|session|step|line|run|change|answer|reply))|(?<!\bwe\b.*)\bhere\b/;
const MUSING =
  /[?？]["')]?$|^(?:what if|suppose|imagine|maybe|perhaps|should (?:we|i)|could (?:we|you)|would|why|how|if )|\b(?:maybe|might|not sure|wonder\w*|hypothetical\w*|thinking (?:of|about)|haven't decided|says?:|said:)/;
const REASON = new RegExp(String.raw`(?:^|\P{L})(?:${[...CAUSE, ...CAUSE_ABROAD].join('|')})(?!\p{L})`, 'u');

function plain(sentence: string): string {
  return collapseWhitespace(sentence)
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/\b(don|let|that)(t|s)\b/g, "$1'$2")
    .replace(/\*\*|__/g, '');
}

/** Code, quotations, logs and marked-up pastes are someone else's words. */
function ownSentences(message: string): string[] {
  const own = message.replace(/```[\s\S]*?(?:```|$)|<([a-z_-]+)>[\s\S]*?<\/\1>|^\s*>.*$/gim, '\n\n');
  const isPastedDoc = /^#{1,3} \S/m.test(own);
  return isPastedDoc
    ? []
    : splitSentences(own).filter((sentence) => sentence.length <= LONGEST_SENTENCE && message.includes(sentence));
}

/** Whether a model could find something lasting in a message, where the rules find nothing. */
export function mayInstruct(message: string): boolean {
  return /^(?:no|nope|wrong|actually)\b|\b(?:never|always|don.?t|do not|instead|rather|prefer|because|decid\w+|convention|must|should(?:n.t)?|let.?s|we (?:use|keep))\b|\P{ASCII}{4}/iu.test(
    message.slice(0, 1500),
  );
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
    const isRefusal = index > 0 && /^(?:no+|nope|wrong)\W*$/.test(plain(sentences[index - 1] ?? ''));
    if (FOR_GOOD.test(text) || (isRemark && (RULE.test(text) || (SWAP.test(text) && (isRefusal || REASON.test(text))))))
      return 'correction';
    return isRemark && CHOICE.test(text) ? 'decision' : null;
  };
  const kinds = sentences.map(kindOf);
  const kind = kinds.find((each) => each === 'correction') ?? kinds.find(Boolean);
  if (!kind) return null;
  // What follows a rule often says what to do instead, or why.
  const explains = (sentence: string): boolean =>
    /^(?:use|prefer|it|its|they|that|this|we|our|otherwise|because|store|keep)\b/.test(plain(sentence)) &&
    !MUSING.test(plain(sentence)) &&
    !FOR_ONCE.test(plain(sentence));
  const kept = sentences
    .filter((sentence, index) => kinds[index] || (kinds[index - 1] && explains(sentence)))
    .slice(0, MOST_SENTENCES);
  return { kind, sentences: kept };
}

/** Without the "No," that answered the agent. */
export function asStatement(sentences: string[]): string {
  const text = collapseWhitespace(sentences.join(' ')).replace(new RegExp(OPENER.replace('|stop|', '|'), 'i'), '');
  return text.replace(/^[a-z](?=[a-z']* )/, (letter) => letter.toUpperCase());
}
