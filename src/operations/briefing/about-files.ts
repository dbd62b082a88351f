import type { Item } from '../../memory/items.ts';
import { layerOf } from '../../memory/ports.ts';
import type { Place } from '../../memory/records.ts';
import type { Section } from '../../memory/sessions/briefing.ts';
import type { HookEvent } from '../../memory/sessions/event.ts';
import { ago, type Journal, LIVE_MS } from '../../memory/sessions/journal.ts';
import { anchoredAt } from '../reading/anchored.ts';
import type { Brain } from '../session.ts';
import { linesOf } from './drift.ts';
import { isTellable } from './tellable.ts';

const MOST_NOTES = 5;
const MOST_DECISIONS = 2;

/** Whatever was said of the code, and of what was mined the few decisions that live mainly there and matter beyond one fix. */
export async function memoriesAbout(brain: Brain, event: HookEvent, places: Place[]): Promise<Item[]> {
  const items = (await anchoredAt(brain, places, MOST_NOTES)).filter(
    (item) => isTellable(item, event.host) && (item.status === 'current' || item.violated),
  );
  const isSaid = (item: Item): boolean => layerOf(item) === 'asserted' || item.scope === 'personal';
  const isWeighty = ({ anchors: [main], importance, sources }: Item): boolean =>
    sources[0]?.startsWith('doc:') ||
    places.some(({ path, symbol }) => path === main?.path && (symbol !== null || (importance ?? 0) >= 3));
  return [
    ...items.filter(isSaid).slice(0, MOST_NOTES),
    ...items.filter((item) => !isSaid(item) && isWeighty(item)).slice(0, MOST_DECISIONS),
  ];
}

export function clashesIn(journal: Journal, event: HookEvent, paths: string[]): Section {
  const lines = paths.flatMap((path) =>
    journal.editorsOf(path, event.session, ago(LIVE_MS)).map(({ id, host, branch }) => ({
      key: `clash ${id} ${path}`,
      text: `Another live session (${host}, ${id.slice(0, 8)}${branch ? `, on ${branch}` : ''}) has edited ${path}.`,
    })),
  );
  return { heading: 'Warning:', lines };
}

export async function aboutFiles(
  brain: Brain,
  journal: Journal,
  event: HookEvent,
  paths: string[],
): Promise<Section[]> {
  const items = await memoriesAbout(
    brain,
    event,
    paths.map((path) => ({ path, symbol: null })),
  );
  return [
    clashesIn(journal, event, paths),
    { heading: `About ${paths.slice(0, 3).join(', ')}:`, lines: await linesOf(brain, items) },
  ];
}
