import type { Store } from '../memory/ports.ts';

const FAILURES = 'failures';

/** Why each source that could not be read failed, by reference. */
export type Failures = Record<string, string>;

export async function readFailures(store: Store): Promise<Failures> {
  return (await store.state<Failures>(FAILURES)) ?? {};
}

/** Replaces what is known of the `attempted` references with `failed`. */
export async function recordFailures(store: Store, attempted: string[], failed: Failures): Promise<void> {
  for (;;) {
    const stored = await store.state<Failures>(FAILURES);
    const next = { ...stored };
    for (const ref of attempted) delete next[ref];
    Object.assign(next, failed);
    if (JSON.stringify(next) === JSON.stringify(stored ?? {})) return;
    if (await store.write({ guard: { key: FAILURES, value: stored }, state: { [FAILURES]: next } })) return;
  }
}
