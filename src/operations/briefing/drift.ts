import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { LAST_BUILD, type LastBuild } from '../../activities/build-log.ts';
import { digestKey, lineHash } from '../../memory/code/lines.ts';
import { LARGEST_CODE_BYTES } from '../../memory/code/port.ts';
import type { Item } from '../../memory/items.ts';
import { isGlob } from '../../memory/paths/globs.ts';
import { layerOf } from '../../memory/ports.ts';
import { itemLine, type Line } from '../../memory/sessions/briefing.ts';
import type { Brain } from '../session.ts';

/** Says so if a file is gone, or has changed since a date and is not as it was last verified. A hook looks no closer. */
export async function driftOf({ repository, store }: Brain, path: string, date: string): Promise<string | null> {
  if (!repository || isGlob(path)) return null;
  const file = join(repository.directory, path);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return `${path} is not in this working tree`;
  if (!stats.isFile() || stats.mtimeMs <= Date.parse(date)) return null;
  // A checkout writes files anew without changing them.
  const isSame =
    stats.size <= LARGEST_CODE_BYTES && lineHash(readFileSync(file, 'utf8')) === (await store.state(digestKey(path)));
  return isSame ? null : `${path} has changed since this was checked`;
}

export async function linesOf(brain: Brain, items: Item[]): Promise<Line[]> {
  const built = items.length > 0 ? await brain.store.state<LastBuild>(LAST_BUILD) : null;
  const drifts = new Map<string, string | null>();
  const lines: Line[] = [];
  for (const item of items) {
    // What was said in a session is only near its files, and makes no claim about them.
    const path = layerOf(item) === 'asserted' || item.scope === 'project' ? item.anchors[0]?.path : undefined;
    const date = [item.date, built?.date ?? ''].sort()[1] ?? '';
    if (path && !drifts.has(path + date)) drifts.set(path + date, await driftOf(brain, path, date));
    lines.push(itemLine(item, drifts.get(`${path}${date}`) ?? null));
  }
  return lines;
}
