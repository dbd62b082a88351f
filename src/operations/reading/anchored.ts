import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gitLines } from '../../adapters/git/run.ts';
import { sortBy, unique } from '../../memory/collections.ts';
import type { Item } from '../../memory/items.ts';
import { enclosing } from '../../memory/links.ts';
import { coveredBy, isGlob } from '../../memory/paths/globs.ts';
import type { Place } from '../../memory/records.ts';
import type { Brain } from '../session.ts';
import { itemsOf } from './items.ts';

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
  if (enclosing(place.path).includes(anchor.path)) return 4;
  if (enclosing(anchor.path).includes(place.path)) return 5;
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

/** The memories about these places: those in force first, and among them the most specific. */
export async function anchoredAt(brain: Brain, places: Place[]): Promise<Item[]> {
  if (places.length === 0) return [];
  const below = await Promise.all(places.map(({ path }) => filesBelow(brain, path)));
  const keys = unique([...places.map(({ path }) => path), ...below.flat()].flatMap(enclosing));
  const [links, verdicts] = await Promise.all([brain.store.linksTo('about', keys), brain.store.verdictsAt(keys)]);
  const items = await itemsOf(
    brain,
    await brain.store.memories(unique([...links.map((link) => link.from), ...verdicts.map(({ id }) => id)])),
  );
  const near = items.flatMap((item) => {
    const distances = item.anchors.flatMap((anchor) => places.flatMap((place) => distance(anchor, place) ?? []));
    // A decision's first anchor holds most of its change.
    const isMain = places.some((place) => item.anchors[0] && distance(item.anchors[0], place) !== null);
    return distances.length > 0 ? [{ item, distance: Math.min(...distances), isMain }] : [];
  });
  const order = ({ item, distance, isMain }: (typeof near)[number]) => [
    // That a decision once touched the file says little of one symbol in it.
    item.sources.length > 0 && distance === 2,
    (item.status !== 'current' && !item.violated) || item.tags.includes('doubted'),
    distance,
    item.sources.length > 0,
    !isMain,
    -(item.importance ?? 0),
    -Date.parse(item.date),
    item.id,
  ];
  return sortBy(near, order).map(({ item }) => item);
}
