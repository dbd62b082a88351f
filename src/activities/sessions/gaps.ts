import type { Store } from '../../memory/ports.ts';
import { updateState } from '../guarded.ts';

const UNCAPTURED = 'uncaptured';

/** A time in which capture was off. `to` is null while it still is. */
type Gap = { from: number; to: number | null };

export async function noteCapture(store: Store, isOn: boolean): Promise<void> {
  await updateState<Gap[]>(store, UNCAPTURED, (gaps) => {
    if (isOn) return gaps?.map(({ from, to }) => ({ from, to: to ?? Date.now() })) ?? null;
    return gaps?.at(-1)?.to === null ? gaps : [...(gaps ?? []), { from: Date.now(), to: null }];
  });
}

/** Tells whether capture was on at a date. Ask only while it is on. */
export async function captureTest(store: Store): Promise<(date: string) => boolean> {
  await noteCapture(store, true);
  const gaps = (await store.state<Gap[]>(UNCAPTURED)) ?? [];
  return (date) => !gaps.some(({ from, to }) => from <= Date.parse(date) && Date.parse(date) <= (to ?? Date.now()));
}
