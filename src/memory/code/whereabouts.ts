import { groupBy, sortBy } from '../collections.ts';
import type { Place } from '../records.ts';

const MOST_PLACES = 4;

/** The few places that hold most of a change, given the place and weight of each of its lines. */
export function mainPlaces(lines: (Place & { weight: number })[]): Place[] {
  const places = [...groupBy(lines, ({ path, symbol }) => [`${path}::${symbol}`]).values()].flatMap((same) =>
    same
      .slice(0, 1)
      .map(({ path, symbol }) => ({ path, symbol, weight: same.reduce((sum, { weight }) => sum + weight, 0) })),
  );
  const heaviest = sortBy(places, ({ path, symbol, weight }) => [-weight, path, symbol ?? '']);
  return heaviest
    .filter(({ weight }) => weight > (heaviest[0]?.weight ?? 0) / 4)
    .slice(0, MOST_PLACES)
    .map(({ path, symbol }) => ({ path, symbol }));
}
