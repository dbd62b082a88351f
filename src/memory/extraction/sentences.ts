import { type Block, splitBlocks } from './blocks.ts';

export interface Sentence {
  text: string;
  start: number;
  end: number;
  block: Block;
}

/** Inline code comes first, so that a full stop inside it is passed over. */
const CODE_OR_STOP = /``[^`]{1,200}``|`[^`]{1,200}`|[.!?]["'”’)\]*_]{0,3}(?=\s)|[。！？][」』）”]?/g;
const ABBREVIATION =
  /(?:^|[\s(])(?:e\.g|i\.e|eg|ie|vs|cf|viz|approx|incl|resp|esp|fig|mrs?|dr|z\. ?b|d\.h|bzw|ggf|т\.[ек]|напр|p\. ?ex?j?|a\.k\.a|w\.r\.t)$/i;
const ENDS_ONLY_BEFORE_CAPITAL = /(?:\betc|\bal|\bno|\.)$/i;

function endsSentence(text: string, stop: number, after: number): boolean {
  if (text[stop] !== '.') return true;
  const before = text.slice(Math.max(0, stop - 8), stop);
  if (ABBREVIATION.test(before)) return false;
  return !ENDS_ONLY_BEFORE_CAPITAL.test(before) || /^\s+\p{Lu}/u.test(text.slice(after, after + 8));
}

function sentencesOf(whole: string, block: Block): Sentence[] {
  const text = whole.slice(block.start, block.end);
  const sentences: Sentence[] = [];
  let from = 0;
  const cutAt = (to: number): void => {
    const piece = text.slice(from, to).trimStart();
    const end = block.start + to;
    if (piece) sentences.push({ text: piece, start: end - piece.length, end, block });
    from = to;
  };
  if (block.kind !== 'other') {
    for (let match = CODE_OR_STOP.exec(text); match; match = CODE_OR_STOP.exec(text)) {
      const after = CODE_OR_STOP.lastIndex;
      if (text[match.index] !== '`' && endsSentence(text, match.index, after)) cutAt(after);
    }
  }
  cutAt(text.length);
  return sentences;
}

/** Exact substrings, in order, without list markers. A heading or a line of code counts as one sentence. */
export function splitSentences(text: string): string[] {
  return splitBlocks(text).flatMap((block) => sentencesOf(text, block).map((sentence) => sentence.text));
}

/** The sentences of paragraphs and list items, with their places. */
export function proseSentences(text: string): Sentence[] {
  const sentences: Sentence[] = [];
  for (const block of splitBlocks(text)) {
    if (block.kind !== 'other') for (const sentence of sentencesOf(text, block)) sentences.push(sentence);
  }
  return sentences;
}
