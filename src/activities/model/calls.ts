import type { Batch } from '../../memory/build.ts';
import { sortBy } from '../../memory/collections.ts';
import { ModelError } from '../../memory/model/port.ts';
import { jsonSchemaOf, type Prompt, parseAnswer } from '../../memory/model/prompt.ts';
import { MOST_UNITS_A_CALL } from '../../memory/model/units.ts';
import type { QueuedTask, Step, Store } from '../../memory/ports.ts';
import { redact } from '../../memory/redaction/redact.ts';
import { queueProgress } from '../deduplicate.ts';
import { updateState } from '../guarded.ts';
import { MODEL_HEALTH, MOST_STRIKES, type ModelHealth, readHealth } from './health.ts';
import { CapReached, type Meter } from './spend.ts';

export const CALLS_AT_ONCE = 4;
const MOST_WAITS = 3;
/** A model that spoils every answer must not be paid for ever smaller calls. */
const MOST_FAILED_ROUNDS = 3;
const FIRST_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 5 * 60_000;

/** One call to the model, and the queued records that it is for. */
export interface Call {
  ids: string[];
  run(): Promise<void>;
}

export async function askFor<Answer>(
  meter: Meter,
  prompt: Prompt<Answer>,
  input: string,
  maxOutputTokens: number,
): Promise<Answer> {
  const text = await meter.complete({ system: prompt.system, input, maxOutputTokens, schema: jsonSchemaOf(prompt) });
  return parseAnswer(prompt, text);
}

/** The head of a queue. Records that have spoiled answers go last, and in the end not at all. */
export async function nextTasks(
  store: Store,
  step: Step,
  limit: number,
): Promise<{ tasks: QueuedTask[]; strikes: ModelHealth['strikes'] }> {
  const { strikes } = await readHealth(store);
  const tasks = await store.queued(step, limit + Object.keys(strikes).length);
  const tried = tasks.filter(({ id }) => (strikes[id] ?? 0) < MOST_STRIKES);
  return { tasks: sortBy(tried, ({ id }) => [strikes[id] ?? 0]).slice(0, limit), strikes };
}

/** Each unusable answer makes the next calls for its records smaller, until the one at fault stands alone. */
export function callSize(most: number, strikes: number = 0): number {
  return Math.max(1, Math.floor(most / 4 ** strikes));
}

interface Outcome {
  ids: string[];
  error: ModelError | CapReached | null;
}

async function outcomesOf(calls: Call[]): Promise<Outcome[]> {
  const settled = await Promise.allSettled(calls.map((call) => call.run()));
  return settled.map((result, index) => {
    const error = result.status === 'rejected' ? result.reason : null;
    if (error === null || error instanceof ModelError || error instanceof CapReached)
      return { ids: calls[index]?.ids ?? [], error };
    throw error;
  });
}

async function noteOutcomes(store: Store, outcomes: Outcome[], failure: ModelError | undefined): Promise<ModelHealth> {
  const [problem = null] = failure ? await redact([failure.message]) : [];
  const health = await updateState<ModelHealth>(store, MODEL_HEALTH, (stored) => {
    const strikes = { ...stored?.strikes };
    for (const { ids, error } of outcomes) {
      for (const id of ids) {
        if (error === null) delete strikes[id];
        else if (error instanceof ModelError && error.trouble === 'unusable') strikes[id] = (strikes[id] ?? 0) + 1;
      }
    }
    const waits = failure?.trouble === 'busy' ? ((stored?.waits ?? 0) + 1) % (MOST_WAITS + 2) : 0;
    const failedRounds = failure && outcomes.every(({ error }) => error) ? (stored?.failedRounds ?? 0) + 1 : 0;
    return {
      strikes,
      waits,
      failedRounds,
      problem: problem ?? (outcomes.some(({ error }) => error === null) ? null : (stored?.problem ?? null)),
    };
  });
  return health ?? readHealth(store);
}

/** Makes the calls, and says whether the step goes on, waits or stops. Whatever did not succeed stays queued. */
export async function runCalls(
  store: Store,
  step: Step,
  calls: Call[],
  progress: () => Promise<Pick<Batch, 'done' | 'tally'>>,
): Promise<Batch> {
  const outcomes = await outcomesOf(calls);
  const errors = outcomes.flatMap(({ error }) => error ?? []);
  const failures = errors.filter((error) => error instanceof ModelError);
  const failure =
    failures.find(({ trouble }) => trouble === 'broken') ??
    failures.find(({ trouble }) => trouble === 'busy') ??
    failures[0];
  const { waits, failedRounds, problem, strikes } = await noteOutcomes(store, outcomes, failure);
  const { done, tally: counted } = await progress();
  const tally = { ...counted, modelCalls: outcomes.length - (errors.length - failures.length) };
  const going = { tally, ...(await queueProgress(store, step, done)) };
  const halted = (isFailure: boolean, reason: string): Batch => ({
    tally: { ...tally, halt: { isFailure, reason } },
    done,
    total: done,
  });

  if (failure?.trouble === 'busy' && waits > 0 && waits <= MOST_WAITS) {
    return { ...going, pauseMs: Math.min(failure.retryAfterMs ?? FIRST_PAUSE_MS * 4 ** (waits - 1), LONGEST_PAUSE_MS) };
  }
  const hasFailedAll = errors.length === outcomes.length;
  const canSplit = outcomes.some(
    ({ ids }) => ids.length > 1 && ids.every((id) => callSize(MOST_UNITS_A_CALL, (strikes[id] ?? 1) - 1) > 1),
  );
  if (failure?.trouble === 'unusable' && canSplit && failedRounds <= MOST_FAILED_ROUNDS) return going;
  if (failure && (failure.trouble !== 'unusable' || hasFailedAll)) return halted(true, problem ?? '');
  return errors[0] && hasFailedAll ? halted(false, errors[0].message) : going;
}
