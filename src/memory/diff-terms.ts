import { STOP_WORDS } from './search/stop-words.ts';

const MOST_TERMS = 80;
const WORDS = /[A-Za-z_]\w{2,}/g;
const LONGEST_WORD = 48;

/** Words that most languages use, and that tell nothing of one change. */
const KEYWORDS: ReadonlySet<string> = new Set(
  `abstract assert bool boolean break case catch char class const continue def default define elif end endif enum export
   extends false final float func function ifdef ifndef impl import include int interface let long mut new nil none null
   package private protected pub public redacted require return self sizeof static str string struct switch throw true try
   type typeof undefined unsigned use var void`.split(/\s+/),
);

/** Part of a hash or key: no name mixes digits and cases so often. */
const RANDOM = /\d[A-Za-z]+\d+[A-Za-z]+\d|\d{5}|(?:[a-z]{1,2}[A-Z]{1,2}\d?){4}/;
/** A run of Base64, such as a line from the middle of a key. */
const ENCODED = /(?<![\w+/])(?=[A-Za-z+/]{0,40}\d)[A-Za-z\d+/]{40,}/g;

/** The identifiers of changed lines, most telling first: compound names, then the words that recur. */
export function diffTerms(changedLines: string): string[] {
  const scores = new Map<string, number>();
  for (const word of changedLines.replace(ENCODED, ' ').match(WORDS) ?? [])
    scores.set(word, (scores.get(word) ?? 0) + 1);
  const telling: [string, number][] = [];
  for (const [word, count] of scores) {
    const lower = word.toLowerCase();
    if (word.length > LONGEST_WORD || STOP_WORDS.has(lower) || KEYWORDS.has(lower) || RANDOM.test(word)) continue;
    telling.push([word, Math.min(count, 3) + (/[a-z][A-Z]|[A-Za-z]_[A-Za-z]/.test(word) ? 3 : 0)]);
  }
  return telling
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_TERMS)
    .map(([word]) => word);
}
