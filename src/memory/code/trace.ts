import { sortBy, unique } from '../collections.ts';
import type { Trace, TracedLine } from '../records.ts';
import type { Change, DiffLine, Side } from './change.ts';
import { isLiteral, type Word, weightOfWord, wordsOf } from './lines.ts';

const MOST_ADDED = 12;
const MOST_REMOVED = 5;
const MOST_FILES = 5;
/** Of a larger change, an even sample of this many lines is weighed. */
const MOST_WEIGHED = 150;
const MOST_CORE_WORDS = 8;
/** A line this like one of the other sign is an edit of it, and only the difference is its own. */
const EDITED = 0.5;
const NUMBERS = 'two three four five six seven eight nine ten'.split(' ');

const NUMBER = new RegExp(`\\b(?:${NUMBERS.join('|')})\\b`, 'gi');

/** In the place of a line's hash, it stands for the file as a whole. */
export const WHOLE_FILE = 0;

function coreOf(line: DiffLine, others: Side): Word[] {
  if (others.withHash(line.hash).length > 0) return [];
  let [closest, best]: [Word[], number] = [[], EDITED];
  for (const [other, score] of others.alikeTo(line)) if (score > best) [closest, best] = [other.words, score];
  return line.words.filter((word) => !closest.includes(word));
}

function mostTelling(own: Side, others: Side, stressOf: (word: Word) => number, most: number): TracedLine[] {
  const step = Math.ceil(own.lines.length / MOST_WEIGHED);
  const seen = new Set<number>();
  const lines: TracedLine[] = [];
  const worth = (word: Word): number =>
    weightOfWord(word) * stressOf(word) * (others.withWord(word).length > 0 ? 0.4 : 1);
  for (const line of own.lines) {
    if (line.index % step !== 0 || line.words.length === 0 || seen.has(line.hash)) continue;
    seen.add(line.hash);
    const all = coreOf(line, others);
    const core = (all.length > MOST_CORE_WORDS ? sortBy(all, (word) => [-worth(word)]) : all).slice(0, MOST_CORE_WORDS);
    const weight = Math.round(core.reduce((sum, word) => sum + worth(word), 0));
    if (weight > 0) lines.push({ path: line.file.path, hash: line.hash, core, weight, kept: 1 });
  }
  return lines.sort((a, b) => b.weight - a.weight).slice(0, most);
}

/** A text with its small numbers in digits, as code has them. */
export function withDigits(text: string): string {
  return text.replace(NUMBER, (name) => String(NUMBERS.indexOf(name.toLowerCase()) + 2));
}

export function subjectOf(message: string): string {
  return message.split('\n', 1)[0]?.replace(/#\d+/g, '') ?? '';
}

/** The lines that say most about what a change did. Words that its message uses count for more. */
export function traceOf({ message, files, added, removed }: Change): Trace {
  const [subject, body] = [wordsOf(withDigits(subjectOf(message))), new Set(wordsOf(message.slice(0, 1500)))];
  const stressOf = (word: Word): number => (subject.includes(word) ? 2 : body.has(word) ? 1.5 : 1);
  const lines = [
    ...mostTelling(added, removed, stressOf, MOST_ADDED),
    ...mostTelling(removed, added, stressOf, MOST_REMOVED).map((line): TracedLine => ({ ...line, isRemoval: true })),
  ];
  const cores = new Set(lines.flatMap(({ core }) => core));
  // An edit of signs alone has no words of its own, and holds while the old lines stay away.
  const edited = (lines.length > 0 ? [] : removed.lines).filter(
    ({ hash, words }) => words.length > 1 && added.withHash(hash).length === 0,
  );
  const others =
    edited.length > 0
      ? edited.map(
          ({ file, hash }): TracedLine => ({ path: file.path, hash, core: [], weight: 1, kept: 1, isRemoval: true }),
        )
      : files
          .filter(({ kind }) => kind !== 'deleted')
          .map(({ path }): TracedLine => ({ path, hash: WHOLE_FILE, core: [], weight: 1, kept: 1 }));
  return {
    lines: lines.length > 0 ? lines : others.slice(0, MOST_FILES),
    topic: unique([...subject, ...[...body].filter(isLiteral)]).filter((word) => cores.has(word)),
    isRemoval: removed.lines.length > 3 * added.lines.length,
  };
}
