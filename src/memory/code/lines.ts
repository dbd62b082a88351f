/** Lines of code as hashes and weighted words, which is all that a trace keeps of them. */

export const LONGEST_LINE = 400;

const COMMENT =
  /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?![[!]|\s*(?:include|define|if|el|undef))|<!--|"""|\.\. |:(?:param|return))/;
/** Six plain words in a row, outside quotes, are a docstring or the middle of a comment. */
const PROSE = /^[^"'=]*?(?:[A-Za-z`]+[,.]? ){5}[a-z]{2}/;
const WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+(?:\.\d+)*|(?<= )(?:[<>!=]==?|[<>]|&&|\|\||\[\]|\(\)|\{\})(?= |$)/g;
const LITERALS = new Set(['true', 'false', 'none', 'null', 'nil']);
/** A change of style adds and removes these, and leaves the logic as it was. */
const FILLER = new Set(
  `const let var self this mut pub function fn def return if else new ref final public private protected static use
   import from require export as in is the a of to for int void struct class include impl t str string some ok any`.split(
    /\s+/,
  ),
);

/** A word's hash, with its weight in the two lowest bits. */
export type Word = number;

const LITERAL_WEIGHT = 0;

function fnv(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}

/** Blind to spacing, the style of quotes, commas and semicolons. Thirty bits fit V8's small integers. */
export function lineHash(line: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < line.length; index++) {
    const code = line.charCodeAt(index);
    if (code > 0x20 && code !== 0x22 && code !== 0x27 && code !== 0x2c && code !== 0x3b && code !== 0xfeff)
      hash = Math.imul(hash ^ code, 0x01000193);
  }
  return hash >>> 2;
}

/** The state key of the `lineHash` of a whole file, as it was last verified. */
export function digestKey(path: string): string {
  return `digest:${path}`;
}

export function isCode(line: string): boolean {
  return line.length <= LONGEST_LINE && !COMMENT.test(line) && !PROSE.test(line);
}

export function isLiteral(word: Word): boolean {
  return (word & 3) === LITERAL_WEIGHT;
}

export function weightOfWord(word: Word): number {
  return word & 3 || 2;
}

export function weightOf(words: Word[]): number {
  return words.reduce((sum, word) => sum + weightOfWord(word), 0);
}

const MOST_KNOWN = 200_000;
const known = new Map<string, Word | null>();

function wordOf(spelled: string): Word | null {
  const text = spelled.toLowerCase();
  if (FILLER.has(text)) return null;
  const weight =
    LITERALS.has(text) || /^\d/.test(text) ? LITERAL_WEIGHT : text.length <= 3 ? 1 : text.length <= 6 ? 2 : 3;
  return ((fnv(text.length > 3 ? text.replace(/s$/, '') : text) >>> 4) << 2) | weight;
}

/** The distinct words of a text. Names are split into their parts, so that a renamed one keeps most of itself. */
export function wordsOf(text: string): Word[] {
  if (known.size > MOST_KNOWN) known.clear();
  const words: Word[] = [];
  for (const spelled of text.match(WORD) ?? []) {
    let word = known.get(spelled);
    if (word === undefined) {
      word = wordOf(spelled);
      known.set(spelled, word);
    }
    if (word !== null && !words.includes(word)) words.push(word);
  }
  return words;
}
