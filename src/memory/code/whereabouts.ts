import { groupBy, sortBy, unique } from '../collections.ts';
import type { Place } from '../records.ts';
import { eachMark } from './marks.ts';
import { type CodeSymbol, symbolAtLine } from './symbols.ts';

/** A mark in more files than this is an idiom, and says nothing of where one change is. */
const MOST_FILES = 3;
const MOST_LINES = 12;
const MOST_PLACES = 4;

export interface Sighting {
  mark: number;
  path: string;
  line: number;
}

/** Where the wanted marks stand in a tree. */
export class Sightings {
  readonly #found = new Map<number, Sighting[] | 'common'>();

  constructor(wanted: Iterable<number>) {
    for (const mark of wanted) this.#found.set(mark, []);
  }

  scan(path: string, lines: string[]): void {
    eachMark(lines, (mark, index) => {
      const found = this.#found.get(mark);
      if (found === undefined || found === 'common') return;
      found.push({ mark, path, line: index + 1 });
      if (found.length > MOST_LINES || unique(found.map((each) => each.path)).length > MOST_FILES)
        this.#found.set(mark, 'common');
    });
  }

  /** A file that the change was made in needs little of it. Another must hold much, or it is only a look-alike. */
  of(marks: number[], ownPaths: string[]): Sighting[] {
    const telling = marks.map((mark) => this.#found.get(mark) ?? []).filter((found) => found !== 'common');
    const isEnough = ([path, found]: [string, Sighting[]]): boolean =>
      distinctMarks(found) >=
      (ownPaths.includes(path) ? Math.max(1, telling.length * 0.12) : Math.max(3, telling.length * 0.35));
    return [...groupBy(telling.flat(), ({ path }) => [path])].filter(isEnough).flatMap(([, found]) => found);
  }
}

function distinctMarks(sightings: Sighting[]): number {
  return new Set(sightings.map(({ mark }) => mark)).size;
}

/** The symbols, or else the files, that hold most of a change. */
export function placesOf(sightings: Sighting[], symbolsOf: (path: string) => CodeSymbol[]): Place[] {
  const placed = sightings.map((sighting) => ({
    ...sighting,
    symbol: symbolAtLine(symbolsOf(sighting.path), sighting.line)?.name ?? null,
  }));
  const groups = sortBy(
    groupBy(placed, ({ path, symbol }) => [`${path}::${symbol}`]),
    ([place, found]) => [-distinctMarks(found), place],
  ).map(([, found]) => found);
  const most = distinctMarks(groups[0] ?? []);
  const main = groups.filter((found) => distinctMarks(found) > most / 3).slice(0, MOST_PLACES);
  return main.flatMap((found) => found.slice(0, 1).map(({ path, symbol }) => ({ path, symbol })));
}
