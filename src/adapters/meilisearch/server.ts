import { setTimeout as sleep } from 'node:timers/promises';
import { type EnqueuedTask, Meilisearch, MeilisearchApiError, MeilisearchError } from 'meilisearch';
import { BrainError } from '../../memory/errors.ts';

export interface MeilisearchSettings {
  url: string;
  key: string | undefined;
}

const REQUEST_TIMEOUT_MS = 60_000;
const TASK_TIMEOUT_MS = 20 * 60_000;

export function isMissingIndex(error: unknown): boolean {
  return error instanceof MeilisearchApiError && error.cause?.code === 'index_not_found';
}

/** One Meilisearch server, with errors that say whether a retry can help. */
export class SearchServer {
  readonly client: Meilisearch;
  readonly #url: string;

  constructor({ url, key }: MeilisearchSettings) {
    this.#url = url;
    // Compressing an answer takes the server ten times as long as finding it.
    const requestInit = { headers: { 'Accept-Encoding': 'identity' } };
    this.client = new Meilisearch({ host: url, apiKey: key, timeout: REQUEST_TIMEOUT_MS, requestInit });
  }

  async attempt<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof MeilisearchError)) throw error;
      const status = error instanceof MeilisearchApiError ? error.response.status : 503;
      const options = { cause: error };
      if (status >= 500 || status === 429) {
        throw new BrainError(
          'outage',
          `Meilisearch at ${this.#url} is unavailable. Check that it runs, and BRAIN_MEILISEARCH_URL.`,
          options,
        );
      }
      const advice = status === 401 || status === 403 ? ' Check BRAIN_MEILISEARCH_KEY.' : '';
      throw new BrainError(
        'failure',
        `Meilisearch at ${this.#url} refused a request: ${error.message}${advice}`,
        options,
      );
    }
  }

  /**
   * The server accepts a task before it runs it, and the client takes a failed one for finished.
   * False if it has not run within `patienceMs`. `harmless` is an error code that counts as success.
   */
  async finish(
    enqueued: EnqueuedTask | Promise<EnqueuedTask>,
    { patienceMs, harmless }: { patienceMs?: number; harmless?: string } = {},
  ): Promise<boolean> {
    const { taskUid } = await enqueued;
    const started = performance.now();
    for (;;) {
      const { status, error } = await this.client.tasks.getTask(taskUid);
      if (status === 'succeeded' || (harmless && error?.code === harmless)) return true;
      if (status === 'failed' || status === 'canceled') {
        throw new BrainError(
          error?.type === 'invalid_request' ? 'failure' : 'outage',
          `Meilisearch could not index: ${error?.message ?? status}`,
        );
      }
      const waited = performance.now() - started;
      if (patienceMs !== undefined && waited >= patienceMs) return false;
      if (waited > TASK_TIMEOUT_MS)
        throw new BrainError('outage', `Meilisearch at ${this.#url} has not run task ${taskUid} in 20 minutes.`);
      // Polling takes the processor from the work that is waited for.
      await sleep(Math.min(500, 5 + waited / 10));
    }
  }
}
