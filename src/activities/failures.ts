import type { Store } from '../memory/ports.ts';
import { updateState } from './guarded.ts';

const FAILURES = 'failures';

/** Why each source that could not be read failed, by reference. */
export type Failures = Record<string, string>;

export async function readFailures(store: Store): Promise<Failures> {
  return (await store.state<Failures>(FAILURES)) ?? {};
}

/** Replaces what is known of the `attempted` references with `failed`. */
export async function recordFailures(store: Store, attempted: string[], failed: Failures): Promise<void> {
  await updateState<Failures>(store, FAILURES, (stored) => {
    const next = { ...stored };
    for (const ref of attempted) delete next[ref];
    return Object.keys(Object.assign(next, failed)).length > 0 ? next : null;
  });
}
