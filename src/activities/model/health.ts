import type { Store } from '../../memory/ports.ts';

export const MODEL_HEALTH = 'model-health';

/** After this many unusable answers, a record is parked until `brain build --full`. */
export const MOST_STRIKES = 6;

export interface ModelHealth {
  /** Why the last call failed. A call that succeeds clears it. */
  problem: string | null;
  /** How many times in a row the model has been busy. */
  waits: number;
  /** How many batches in a row had no call that succeeded. */
  failedRounds: number;
  /** For each queued record, the unusable answers of the calls that it was in. */
  strikes: Record<string, number>;
}

export async function readHealth(store: Store): Promise<ModelHealth> {
  return (await store.state<ModelHealth>(MODEL_HEALTH)) ?? { problem: null, waits: 0, failedRounds: 0, strikes: {} };
}
