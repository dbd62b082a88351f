import { STOP_WORDS } from './search/stop-words.ts';

const MOST_TERMS = 80;
const IDENTIFIER = /^[A-Za-z_]\w{2,}$/;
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
/** A word, with any others that Base64 would join to it: a long run may be a line from the middle of a key. */
const RUNS = /[\w+/]{3,}/g;

function isEncoded(run: string): boolean {
  return run.length >= 40 && /\d/.test(run) && !run.includes('_');
}

/** The identifiers of changed lines, most telling first: compound names, then the words that recur. */
export function diffTerms(changedLines: string): string[] {
  const scores = new Map<string, number>();
  for (const run of changedLines.match(RUNS) ?? []) scores.set(run, (scores.get(run) ?? 0) + 1);
  for (const [run, count] of scores) {
    if (IDENTIFIER.test(run) && !isEncoded(run)) continue;
    scores.delete(run);
    const words = isEncoded(run) ? [] : run.split(/[+/]/).filter((word) => IDENTIFIER.test(word));
    for (const word of words) scores.set(word, (scores.get(word) ?? 0) + count);
  }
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
