import { isCode, isLiteral, wordsOf } from '../code/lines.ts';
import { withDigits } from '../code/trace.ts';
import { uniqueBy } from '../collections.ts';
import { escaped } from '../text.ts';

const MOST_CITED = 3;
const ASSIGNMENT =
  /([A-Za-z_][\w.-]*)["']?(?:: ?[\w<>]+)?\s*(?:[:=<>]=?=?|\()\s*["']?(\d+(?:[._]\d+)*)(?![\w.]|\s*[*/+])/g;

export function hasWord(line: string, word: string): boolean {
  return line.includes(word) && new RegExp(`(?<![\\w$])${escaped(word)}(?![\\w$])`).test(line);
}

/** A pattern is plain text, in which `*` stands for any run of characters within the line. Spacing is ignored. */
export function fitsPattern(line: string, pattern: string): boolean {
  const text = line.replace(/\s+/g, ' ');
  let position = 0;
  return pattern.split('*').every((part) => {
    const start = text.indexOf(part, position);
    position = start + part.length;
    return start >= 0;
  });
}

function withoutSeparators(text: string): string {
  return text.replace(/(?<=\d)[_,](?=\d{3})/g, '');
}

/** Whether a line gives this value to this name, or to one that shares a word with it, as after a rename. */
export function setsValue(line: string, name: string, value: string): boolean {
  const isThere = new RegExp(`(?<![\\w.])${escaped(withoutSeparators(value))}(?!\\w|\\.\\d)`).test(
    withoutSeparators(line),
  );
  return isThere && isCode(line) && (line.includes(name) || wordsOf(name).some((word) => wordsOf(line).includes(word)));
}

/** The numbers that a text cites from these lines: each is set there, under a name that the text speaks of. */
export function citedValues(text: string, lines: string[]): { name: string; value: string }[] {
  const said = withoutSeparators(withDigits(text));
  const numbers = new Set(said.match(/(?<![\w#.])\d+(?:\.\d+)*/g));
  if (numbers.size === 0) return [];
  const stems = new Set(said.toLowerCase().match(/[a-z]{3,4}(?<![a-z]{5})/g));
  const isSpokenOf = (name: string): boolean =>
    (name.match(/[A-Z]?[a-z]{3,}|[A-Z]{3,}/g) ?? []).some(
      (part) => stems.has(part.toLowerCase().slice(0, 4)) && wordsOf(part).some((word) => !isLiteral(word)),
    );
  const cited = lines.filter(isCode).flatMap((line) =>
    [...line.matchAll(ASSIGNMENT)].flatMap(([, name = '', written = '']) => {
      const value = withoutSeparators(written);
      return numbers.has(value) && isSpokenOf(name) ? [{ name, value }] : [];
    }),
  );
  return uniqueBy(cited, ({ value }) => value).slice(0, MOST_CITED);
}
