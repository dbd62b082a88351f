import { setTimeout as sleep } from 'node:timers/promises';
import {
  CancelledFailure,
  type Client,
  TerminatedFailure,
  WorkflowFailedError,
  type WorkflowHandle,
  WorkflowNotFoundError,
} from '@temporalio/client';
import type { BuildObserver, BuildResult, Progress } from '../../memory/build.ts';
import { BrainError } from '../../memory/errors.ts';
import { BUILD_OF_QUERY, PROGRESS_QUERY, rootCause, STEPS_QUERY } from '../../workflows/temporal/messages.ts';
import { type TemporalSettings, unreachable } from './connection.ts';
import type { Triggered } from './trigger.ts';

const QUERY_TIMEOUT_MS = 3000;
const PROGRESS_INTERVAL_MS = 1000;
/** How long a follower waits for a server or a worker to come back. The build itself waits on. */
const PATIENCE_MS = 5 * 60_000;

function failureOf(error: WorkflowFailedError): BrainError {
  const cause = rootCause(error);
  if (cause instanceof CancelledFailure || cause instanceof TerminatedFailure)
    return new BrainError('failure', 'The build was cancelled.');
  return new BrainError(cause.type === 'usage' || cause.type === 'conflict' ? cause.type : 'failure', cause.message);
}

/** Waits for the build that serves a trigger, and reports its progress. */
export class Follower {
  readonly #client: Client;
  readonly #settings: TemporalSettings;
  readonly #observer: BuildObserver;
  #lastProblem: string | null = null;

  constructor(client: Client, settings: TemporalSettings, observer: BuildObserver) {
    this.#client = client;
    this.#settings = settings;
    this.#observer = observer;
  }

  async follow({ writer, triggerId }: Triggered): Promise<BuildResult> {
    const buildId = await this.#patiently(() => this.#query<string | null>(writer, BUILD_OF_QUERY, triggerId));
    if (!buildId) throw new BrainError('failure', 'The build was cancelled.');
    const build = this.#client.workflow.getHandle(buildId);
    await this.#untilStarted(build, writer.workflowId);

    const ended = new AbortController();
    const stalled = this.#client.withAbortSignal(ended.signal, () => this.#reportProgress(build, ended.signal));
    try {
      return await Promise.race([
        this.#client.withAbortSignal(ended.signal, () => this.#patiently(() => build.result(), ended.signal)),
        stalled,
      ]);
    } finally {
      ended.abort();
    }
  }

  #query<Answer>(handle: WorkflowHandle, name: string, ...args: string[]): Promise<Answer> {
    return this.#client.withDeadline(Date.now() + QUERY_TIMEOUT_MS, () =>
      handle.query<Answer, string[]>(name, ...args),
    );
  }

  async #patiently<Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    for (let since: number | null = null; ; ) {
      const tried = Date.now();
      try {
        return await work();
      } catch (error) {
        if (error instanceof WorkflowFailedError) throw failureOf(error);
        if (error instanceof WorkflowNotFoundError || signal?.aborted) throw error;
        if (since === null) this.#observer.remark('Waiting for Temporal and a worker (`brain worker`) to answer.');
        // A long wait that ends in an error was answered until then.
        since = since === null || Date.now() - tried > PATIENCE_MS ? Date.now() : since;
        if (Date.now() - since > PATIENCE_MS)
          throw unreachable(
            this.#settings,
            'it or its workers have been silent for five minutes. The build stays queued',
          );
        await sleep(500, undefined, { signal });
      }
    }
  }

  async #untilStarted(build: WorkflowHandle, writerId: string): Promise<void> {
    for (let attempt = 0; ; attempt++) {
      const { status } = await this.#patiently(() => this.#client.workflow.getHandle(writerId).describe());
      try {
        await this.#patiently(() => build.describe());
        return;
      } catch (error) {
        if (!(error instanceof WorkflowNotFoundError)) throw error;
      }
      if (status.name !== 'RUNNING') throw new BrainError('failure', 'The build was cancelled.');
      if (attempt === 10) this.#observer.remark('Waiting for another build of this project to finish.');
      await sleep(attempt < 10 ? 30 : 500);
    }
  }

  async #reportStep(step: WorkflowHandle, signal: AbortSignal): Promise<void> {
    const [progress, { raw }] = await Promise.all([
      this.#query<Progress | null>(step, PROGRESS_QUERY).catch(() => null),
      step.describe(),
    ]);
    const problem = raw.pendingActivities?.[0]?.lastFailure?.message ?? null;
    if (signal.aborted) return;
    if (problem && problem !== this.#lastProblem) this.#observer.remark(`Retrying: ${problem}`);
    if (progress) this.#observer.progress(progress);
    this.#lastProblem = problem;
  }

  /** Ends only by failing: once the build has ended, or when nothing answers any more. */
  async #reportProgress(build: WorkflowHandle, signal: AbortSignal): Promise<never> {
    for (;;) {
      await sleep(PROGRESS_INTERVAL_MS, undefined, { signal });
      const [step] = await this.#patiently(() => this.#query<string[]>(build, STEPS_QUERY), signal);
      // A step may not have started yet, or be between two runs.
      await this.#reportStep(step ? this.#client.workflow.getHandle(step) : build, signal).catch(() => undefined);
    }
  }
}
