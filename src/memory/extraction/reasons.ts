import { CAUSE, CAUSE_ABROAD, CAUSE_UNSPACED, CONTRAST, JUDGEMENT, PURPOSE, TROUBLE } from './cues.ts';
import type { Sentence } from './sentences.ts';

/** One group for each kind of cue, in the order of `WEIGHTS`. */
const CUE = new RegExp(
  `\\b(?:${[CAUSE, PURPOSE, [...JUDGEMENT, ...TROUBLE], CONTRAST].map((cues) => `(${cues.join('|')})`).join('|')})\\b`,
  'g',
);
const WEIGHTS = [0.75, 0.55, 0.3, 0.15] as const;
const CUE_ABROAD = new RegExp(`(?:^|[ (,])(?:${CAUSE_ABROAD.join('|')})(?!\\p{L})|${CAUSE_UNSPACED.join('|')}`, 'u');

/** A sentence explains from this strength on: it has a cause, a purpose or two verdicts. */
export const EXPLAINS = 0.5;
/** From this strength on it can be quoted as a reason, or as part of one. */
export const SUPPORTS = 0.3;
/** From this strength on it gives a cause, which is more than a purpose. */
export const GIVES_CAUSE = 0.75;
/** How much of a text is searched for cues. */
export const LONGEST_READ = 6000;
const LONGEST_REASON = 400;
const MOST_REASON_SENTENCES = 3;

/** Opens a sentence that cannot be understood without the one before it. */
export const LOOKS_BACK =
  /^(?:(?:this|that|these|those)(?! (?:commit|change|patch|pr|pull)\b)|it|they|so|thus|hence|therefore|however|but|otherwise|as a result|because of th|for th\w+ reason|doing so|instead,)\b/i;
const CONCLUDES =
  /^(?:so\b(?! that)|thus|hence|therefore|as a result|because of th|for th\w+ reason|th\w+ is why|that.s why|to (?:avoid|prevent|fix) th)/i;

/** The form of a text that cues are written for. Code and addresses say nothing about why, so they are masked. */
function plainWords(text: string): string {
  return text
    .toLowerCase()
    .replace(/`[^`]{1,200}`|https?:\/\/\S+|--[a-z][\w-]+/g, 'x')
    .replace(/\s{2,}|[\n\t]/g, ' ');
}

function strengthOf(words: string): number {
  let doubt = CUE_ABROAD.test(words) ? 1 - WEIGHTS[0] : 1;
  for (let match = CUE.exec(words); match; match = CUE.exec(words)) {
    const found = match;
    doubt *= 1 - (WEIGHTS.find((_, kind) => found[kind + 1] !== undefined) ?? 0);
  }
  return 1 - doubt;
}

/** How clearly a text explains why, from 0 to 1. */
function reasonStrength(text: string): number {
  return strengthOf(plainWords(text.slice(0, LONGEST_READ)));
}

export function isQuestion(sentence: string): boolean {
  return /[?？]["')*_]{0,3}$/.test(sentence);
}

/** Like `reasonStrength`, but a question, a fragment or a table of figures explains nothing. */
export function sentenceStrength(sentence: string): number {
  const isFragment = sentence.length < 16 && /^[ -~]*$/.test(sentence);
  const isPastedOutput =
    (sentence.match(/\d[\d.]*/g)?.length ?? 0) >= 6 && (sentence.match(/\b[a-z]{3,}\b/g)?.length ?? 0) < 12;
  return isFragment || isPastedOutput || isQuestion(sentence) ? 0 : reasonStrength(sentence);
}

export interface Weighed extends Sentence {
  strength: number;
}

export function weigh(sentences: Sentence[]): Weighed[] {
  return sentences.map(({ text, start, end, block }) => ({
    text,
    start,
    end,
    block,
    strength: sentenceStrength(text),
  }));
}

/** How clearly the sentences explain together. A reason is often spread over a few of them. */
export function jointStrength(sentences: Weighed[]): number {
  const strengths = sentences.map(({ strength }) => strength).sort((a, b) => b - a);
  return 1 - strengths.slice(0, MOST_REASON_SENTENCES).reduce((doubt, strength) => doubt * (1 - strength), 1);
}

/** The index of the sentence that explains best, or -1. Writers give the main reason early and asides late. */
export function strongest(sentences: Weighed[]): number {
  let best = -1;
  let highest = 0;
  for (const [index, { strength }] of sentences.entries()) {
    const value = Math.min(strength, 0.85) * 0.95 ** index;
    if (value > highest) [best, highest] = [index, value];
  }
  return best;
}

/** An exact substring that fits a reason. Of an overlong sentence, the part that explains better. */
export function clipReason(text: string): string {
  if (text.length <= LONGEST_REASON) return text;
  const head = text.slice(0, LONGEST_REASON).replace(/\s\S{0,40}$|[\ud800-\udbff]$/, '');
  const tail = text.slice(-LONGEST_REASON).replace(/^\S{0,40}\s|^[\udc00-\udfff]/, '');
  return (reasonStrength(tail) > reasonStrength(head) ? tail : head).trim();
}

/** Quotes the sentence at `index` with the neighbours in its paragraph that it leans on or that go on explaining. */
export function quoteReason(text: string, sentences: Weighed[], index: number): string {
  const centre = sentences[index];
  if (!centre) return '';
  let { start, end } = centre;
  let count = 1;
  const take = (other: Weighed | undefined, isWanted: (other: Weighed) => boolean): boolean => {
    if (!other || other.block !== centre.block || count === MOST_REASON_SENTENCES || !isWanted(other)) return false;
    const [from, to] = [Math.min(start, other.start), Math.max(end, other.end)];
    if (to - from > LONGEST_REASON) return false;
    [start, end, count] = [from, to, count + 1];
    return true;
  };
  const goesOn = ({ strength }: Weighed): boolean => strength >= SUPPORTS;
  take(sentences[index - 1], (other) => goesOn(other) || LOOKS_BACK.test(centre.text) || CONCLUDES.test(centre.text));
  if (take(sentences[index + 1], goesOn)) take(sentences[index + 2], goesOn);
  // A colon promises the list or sentence that follows.
  const listed = text[end - 1] === ':' ? sentences.filter((each) => each.start > end) : [];
  for (const [position, each] of listed.entries()) {
    if (position > 0 && (each.block.kind !== 'item' || each.end - start > LONGEST_REASON)) break;
    end = each.end;
  }
  return clipReason(text.slice(start, end));
}
