import { statSync } from 'node:fs';
import { join } from 'node:path';
import { LAST_BUILD, type LastBuild } from '../../activities/build-log.ts';
import type { Item } from '../../memory/items.ts';
import { layerOf } from '../../memory/ports.ts';
import { itemLine, type Line } from '../../memory/sessions/briefing.ts';
import type { Brain } from '../session.ts';

/** Says so if a file is gone, or was written after a date. It looks no closer, as a hook must be quick. */
export function driftOf({ repository }: Brain, path: string, date: string): string | null {
  if (!repository || /[*?{]/.test(path)) return null;
  const stats = statSync(join(repository.directory, path), { throwIfNoEntry: false });
  if (!stats) return `${path} is not in this working tree`;
  return stats.isFile() && stats.mtimeMs > Date.parse(date) ? `${path} has changed since this was checked` : null;
}

export async function linesOf(brain: Brain, items: Item[]): Promise<Line[]> {
  const built = items.length > 0 ? ((await brain.store.state<LastBuild>(LAST_BUILD))?.date ?? '') : '';
  return items.map((item) => {
    const [anchor] = item.anchors;
    // What was said in a session is only near its files, and makes no claim about them.
    const isAboutCode = anchor && (layerOf(item) === 'asserted' || item.scope === 'project');
    return itemLine(item, isAboutCode ? driftOf(brain, anchor.path, [item.date, built].sort()[1] ?? '') : null);
  });
}
