import { groupBy, sortBy, unique } from '../collections.ts';
import { fileName } from '../documents/doc-paths.ts';
import { marksOf } from './marks.ts';
import { type CodeSymbol, shortName } from './symbols.ts';

export interface ParsedFile {
  path: string;
  lines: string[];
  symbols: CodeSymbol[];
}

export interface Located {
  path: string;
  symbol: CodeSymbol;
}

interface Version extends Located {
  /** Of its code without its own name, so that a rename changes none. */
  marks: Set<number>;
  /** The line that declares it, less its name and spacing. It tells overloads apart. */
  head: string;
}

/** With fewer marks than this, bodies are alike by chance. */
const FEWEST_TELLING_MARKS = 4;
const MOST_HOLDERS = 200;

function versionsIn(files: ParsedFile[]): Version[] {
  return files.flatMap(({ path, lines, symbols }) =>
    symbols.map((symbol) => {
      const own = new RegExp(`(?<![\\w$])${shortName(symbol.name).replace(/\W/g, '\\$&')}(?![\\w$])`, 'g');
      const code = lines.slice(symbol.line - 1, symbol.to).map((line) => line.replace(own, 'itself'));
      return { path, symbol, marks: marksOf(code), head: code[0]?.replace(/\bfinal\b|[\s{]/g, '') ?? '' };
    }),
  );
}

function likeness(old: Version, next: Version): number {
  const shared = [...old.marks].filter((mark) => next.marks.has(mark)).length;
  return (2 * shared) / (old.marks.size + next.marks.size || 1);
}

/** The less of its name and place a symbol keeps, the more of its code it must. Above 0, it can be the same symbol. */
function evidence(old: Version, next: Version, renames: Map<string, string>): number {
  if (old.symbol.isContainer !== next.symbol.isContainer) return 0;
  const isSameFile = (renames.get(old.path) ?? old.path) === next.path;
  const score = likeness(old, next) + (old.head === next.head ? 0.1 : 0);
  if (old.symbol.name === next.symbol.name && isSameFile) return 2 + score;
  if (old.symbol.name === next.symbol.name && fileName(old.path) === fileName(next.path))
    return score > 0.15 ? 1 + score : 0;
  if (shortName(old.symbol.name) === shortName(next.symbol.name)) return score - (isSameFile ? 0.15 : 0.35);
  return Math.min(old.marks.size, next.marks.size) < FEWEST_TELLING_MARKS ? 0 : score - (isSameFile ? 0.55 : 0.8);
}

/**
 * Where symbols went between two versions of the files that changed. Each symbol is given to at most one predecessor,
 * and one that was there before is its own. So a deleted function is not taken for a look-alike that stayed.
 */
export function symbolFollower(
  before: ParsedFile[],
  after: ParsedFile[],
  renames: Map<string, string>,
): (old: Located) => Located | null {
  const [olds, nexts] = [versionsIn(before), versionsIn(after)];
  const successors = new Map<CodeSymbol, Version>();
  const taken = new Set<Version>();
  const match = (pairs: [Version, Version][]): void => {
    const scored = pairs
      .map(([old, next]) => ({ old, next, score: evidence(old, next, renames) }))
      .filter(({ score }) => score > 0);
    for (const { old, next } of sortBy(scored, ({ score }) => [-score])) {
      if (successors.has(old.symbol) || taken.has(next)) continue;
      successors.set(old.symbol, next);
      taken.add(next);
    }
  };
  const byPlace = groupBy(nexts, ({ path, symbol }) => [`${path}::${symbol.name}`]);
  match(
    olds.flatMap((old) =>
      (byPlace.get(`${renames.get(old.path) ?? old.path}::${old.symbol.name}`) ?? []).map(
        (next): [Version, Version] => [old, next],
      ),
    ),
  );

  // Only symbols that share a name or a rare mark are compared, so a large change does not take quadratic time.
  const newcomers = groupBy(
    nexts.filter((next) => !taken.has(next)),
    (next) => [shortName(next.symbol.name), ...next.marks],
  );
  const candidatesOf = (old: Version): Version[] =>
    unique(
      [shortName(old.symbol.name), ...old.marks]
        .map((key) => newcomers.get(key) ?? [])
        .filter(({ length }) => length <= MOST_HOLDERS)
        .flat(),
    );
  match(
    olds
      .filter((old) => !successors.has(old.symbol))
      .flatMap((old) => candidatesOf(old).map((next): [Version, Version] => [old, next])),
  );
  return ({ symbol }) => successors.get(symbol) ?? null;
}
