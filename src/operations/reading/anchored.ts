import picomatch from 'picomatch/posix.js';
import { sortBy, unique } from '../../memory/collections.ts';
import type { Item } from '../../memory/items.ts';
import type { Anchor } from '../../memory/records.ts';
import type { Brain } from '../session.ts';
import { itemsOf } from './items.ts';

/** The path itself, then each folder above it, then the top. */
function enclosing(path: string): string[] {
  const segments = path.split('/');
  return [...segments.map((_, index) => segments.slice(0, segments.length - index).join('/')), '.'];
}

/** From 0 for the symbol itself to 3 for a folder above it, or null if the anchor is about something else. */
function distance(anchor: Item['anchors'][number], place: Anchor): number | null {
  if (anchor.path === place.path) return anchor.symbol && anchor.symbol === place.symbol ? 0 : 1;
  if (enclosing(place.path).includes(anchor.path)) return 3;
  const isGlob = /[*?{]/.test(anchor.path);
  return isGlob && picomatch.isMatch(place.path, anchor.path, { dot: true, basename: !anchor.path.includes('/') })
    ? 2
    : null;
}

/** The memories about these places: those in force first, and then the most specific. */
export async function anchoredAt(brain: Brain, places: Anchor[]): Promise<Item[]> {
  if (places.length === 0) return [];
  const links = await brain.store.linksTo('about', unique(places.flatMap(({ path }) => enclosing(path))));
  const items = await itemsOf(brain, await brain.store.memories(unique(links.map((link) => link.from))));
  const near = items.flatMap((item) => {
    const distances = item.anchors.flatMap((anchor) => places.flatMap((place) => distance(anchor, place) ?? []));
    return distances.length > 0 ? [{ item, distance: Math.min(...distances) }] : [];
  });
  const order = ({ item, distance }: (typeof near)[number]) => [
    item.status !== 'current',
    item.sources.length > 0,
    distance,
    -(item.importance ?? 0),
    -Date.parse(item.date),
    item.id,
  ];
  return sortBy(near, order).map(({ item }) => item);
}
