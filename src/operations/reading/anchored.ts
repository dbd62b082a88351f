import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gitLines } from '../../adapters/git/run.ts';
import { sortBy, unique } from '../../memory/collections.ts';
import type { Item } from '../../memory/items.ts';
import { enclosing } from '../../memory/links.ts';
import { coveredBy, isBelow, isGlob } from '../../memory/paths/globs.ts';
import type { Place } from '../../memory/records.ts';
import { commitsBehind, RANKS } from '../../memory/standing.ts';
import type { Brain } from '../session.ts';
import { itemsOf } from './items.ts';

const MOST_VAGUE = 3;
const MOST_FILES_BELOW = 2000;

/** From 0 for the symbol itself to 4 for a folder above it and 5 for a file below it, or null if the anchor is about something else. */
function distance(anchor: Place, place: Place): number | null {
  if (anchor.path === place.path) {
    if (anchor.symbol === place.symbol) return 0;
    if (!anchor.symbol || !place.symbol) return place.symbol ? 2 : 0;
    return `${place.symbol}.`.startsWith(`${anchor.symbol}.`) || anchor.symbol.startsWith(`${place.symbol}.`)
      ? 1
      : null;
  }
  if (isBelow(place.path, anchor.path)) return 4;
  if (isBelow(anchor.path, place.path)) return 5;
  return isGlob(anchor.path) && coveredBy(anchor.path)(place.path) ? 3 : null;
}

async function filesBelow({ repository }: Brain, path: string): Promise<string[]> {
  if (
    !repository ||
    repository.bare ||
    /^[/.]\.?\/|^\//.test(path) ||
    !existsSync(`${join(repository.directory, path)}/`)
  )
    return [];
  return (await gitLines(repository.directory, ['ls-files', '--', `:(literal)${path}`])).slice(0, MOST_FILES_BELOW);
}

function distanceOf(anchors: Place[], places: Place[]): number {
  return Math.min(...anchors.flatMap((anchor) => places.flatMap((place) => distance(anchor, place) ?? [])));
}

/** The likeliest few by their verdicts, and those that have none yet. A busy file has hundreds. */
async function candidateIds({ store }: Brain, keys: string[], places: Place[], most: number): Promise<string[]> {
  // A symbol's own memories may rank anywhere among those of its file.
  const mostEach = places.some(({ symbol }) => symbol) ? undefined : most;
  const [unplaced, verdicts] = await Promise.all([store.unplacedAt(keys), store.verdictsAt(keys, mostEach)]);
  const near = verdicts
    .map((verdict) => ({ ...verdict, distance: distanceOf(verdict.anchors, places) }))
    .filter((each) => Number.isFinite(each.distance));
  const best = sortBy(near, ({ rank = 0, distance, anchors }) => [
    rank < RANKS.note,
    distance === 2,
    rank < RANKS.holding,
    distance,
    !Number.isFinite(distanceOf(anchors.slice(0, 1), places)),
    -rank,
  ]);
  return [...best.slice(0, most).map(({ id }) => id), ...unplaced];
}

/** About `most` memories about these places: those in force first, and among them the most specific. */
export async function anchoredAt(brain: Brain, places: Place[], most: number): Promise<Item[]> {
  if (places.length === 0) return [];
  const below = await Promise.all(places.map(({ path }) => filesBelow(brain, path)));
  const keys = unique([...places.map(({ path }) => path), ...below.flat()].flatMap(enclosing));
  const items = await itemsOf(
    brain,
    await brain.store.memories(await candidateIds(brain, keys, places, Math.ceil(1.5 * most))),
  );
  const near = items
    .map((item) => ({ item, distance: distanceOf(item.anchors, places) }))
    .filter((each) => Number.isFinite(each.distance));
  // That a commit once touched the file says little of one symbol in it.
  const isVague = ({ item, distance }: (typeof near)[number]): boolean =>
    distance === 2 && commitsBehind(item).length > 0;
  const order = ({ item, distance }: (typeof near)[number]) => [
    (item.status !== 'current' && !item.violated) || item.tags.includes('doubted'),
    distance,
    item.sources.length > 0,
    // A decision's first anchor holds most of its change.
    !Number.isFinite(distanceOf(item.anchors.slice(0, 1), places)),
    -(item.importance ?? 0),
    -Date.parse(item.date),
    item.id,
  ];
  const vague = near.some(({ distance }) => distance < 2)
    ? []
    : sortBy(near.filter(isVague), order).slice(0, MOST_VAGUE);
  return [
    ...sortBy(
      near.filter((each) => !isVague(each)),
      order,
    ),
    ...vague,
  ].map(({ item }) => item);
}
