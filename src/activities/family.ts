import { byId, unique } from '../memory/collections.ts';
import { neighbourKeysOf } from '../memory/keys.ts';
import type { Store } from '../memory/ports.ts';
import type { Source } from '../memory/records.ts';

/** The seeds, with every source that is tied to one of them by a chain of mentions in either direction. */
export async function familyOf(store: Store, seeds: Source[]): Promise<Source[]> {
  const family = byId(seeds);
  const asked = new Set<string>();
  for (let newcomers = seeds; newcomers.length > 0; ) {
    const keys = unique(newcomers.flatMap(neighbourKeysOf)).filter((key) => !asked.has(key));
    for (const key of keys) asked.add(key);
    newcomers = keys.length > 0 ? (await store.sourcesByKey(keys)).filter(({ id }) => !family.has(id)) : [];
    for (const source of newcomers) family.set(source.id, source);
  }
  return [...family.values()];
}
