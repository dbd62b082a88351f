import { FORGETTINGS, writeUnlessForgotten } from '../../activities/guarded.ts';
import { tasksFor } from '../../activities/source-changes.ts';
import { tombstoneKey } from '../../memory/forgetting.ts';
import { sourceId } from '../../memory/ids.ts';
import type { Memory } from '../../memory/records.ts';
import { deriveNow } from '../reindex.ts';
import type { Brain, Session } from '../session.ts';

/** Overrules a model's merge of a memory's sources, or lifts that again. False if nothing changed. */
export async function keepApart(session: Session, brain: Brain, memory: Memory, isApart: boolean): Promise<boolean> {
  // Only the first source is marked, so that the memory's own id is enough to lift it.
  const [ref = ''] = memory.sources;
  const key = tombstoneKey.apart(ref);
  const hasChanged = await writeUnlessForgotten(brain.store, async (forgotten, forgettings) => {
    if (forgotten.has(key) === isApart) return { changes: {}, result: false };
    const mark = isApart ? { tombstones: [{ key, date: new Date().toISOString() }] } : { removeTombstones: [key] };
    return {
      changes: {
        ...mark,
        enqueue: tasksFor('deduplicate', [sourceId(ref)]),
        state: { [FORGETTINGS]: forgettings + 1 },
      },
      result: true,
    };
  });
  if (hasChanged)
    await deriveNow(brain, () => session.host.observer.remark('Waiting for a build of this project to finish.'));
  return hasChanged;
}
