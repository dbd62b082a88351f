import { Forgotten } from '../memory/forgetting.ts';
import type { Changes, Store } from '../memory/ports.ts';

/** Counts the times that something was forgotten. */
export const FORGETTINGS = 'forgettings';

export interface Prepared<Result> {
  changes: Changes;
  result: Result;
}

/** Writes what `prepare` gives, and prepares again if something was forgotten meanwhile, which it might bring back. */
export async function writeUnlessForgotten<Result>(
  store: Store,
  prepare: (forgotten: Forgotten, forgettings: number) => Promise<Prepared<Result>>,
): Promise<Result> {
  for (;;) {
    const forgettings = await store.state<number>(FORGETTINGS);
    const forgotten = new Forgotten(forgettings ? await store.tombstones() : []);
    const { changes, result } = await prepare(forgotten, forgettings ?? 0);
    if (await store.write({ ...changes, guard: { key: FORGETTINGS, value: forgettings } })) return result;
  }
}

/** Changes a state value without losing another writer's change to it. */
export async function updateState<Value>(
  store: Store,
  key: string,
  change: (stored: Value | null) => Value | null,
): Promise<Value | null> {
  for (;;) {
    const stored = await store.state<Value>(key);
    const next = change(stored);
    if (
      JSON.stringify(next) === JSON.stringify(stored) ||
      (await store.write({ guard: { key, value: stored }, state: { [key]: next } }))
    )
      return next;
  }
}
