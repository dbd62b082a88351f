import { GraphqlResponseError, graphql } from '@octokit/graphql';
import { BrainError, messageOf } from '../../memory/errors.ts';
import type { GitHubRepository } from './access.ts';

/** GitHub itself ends a call after ten seconds. */
const REQUEST_TIMEOUT_MS = 30_000;
const USUAL_PAUSE_MS = 60_000;
const LONGEST_PAUSE_MS = 3_700_000;

export class RateLimited extends Error {
  readonly pauseMs: number;

  constructor(pauseMs: number) {
    super('GitHub asks for a pause');
    this.pauseMs = pauseMs;
  }
}

/** The call timed out or lost some of its data. One that asks for less may work. */
export class Incomplete extends BrainError {
  constructor(message: string) {
    super('outage', `GitHub did not answer in full: ${message}`);
  }
}

export type Ask = <Data>(query: string, variables?: Record<string, unknown>) => Promise<Data>;

type Headers = Record<string, string | number | undefined>;

/** The reset is counted from GitHub's own clock, which ours may not agree with. */
function pauseOf(headers: Headers): number {
  const untilReset = Number(headers['x-ratelimit-reset']) * 1000 - (Date.parse(String(headers.date)) || Date.now());
  const isSpent = headers['x-ratelimit-remaining'] === '0' && !Number.isNaN(untilReset);
  const asked = Number(headers['retry-after']) * 1000 || (isSpent ? untilReset + 1000 : USUAL_PAUSE_MS);
  return Math.min(Math.max(asked, 1000), LONGEST_PAUSE_MS);
}

function refusal({ owner, name, host }: GitHubRepository, reason: string): BrainError {
  return new BrainError(
    'failure',
    `${host} will not show ${owner}/${name}: ${reason} Check that the token can read its contents, issues and pull requests.`,
  );
}

/** Errors in an answer with status 200. An item that was deleted since it was listed is no error: it is just null. */
function dataDespite<Data>(error: GraphqlResponseError<Data>, repository: GitHubRepository): Data {
  const errors = error.errors ?? [];
  if (errors.some(({ type, message }) => type?.startsWith('RATE_LIMIT') || /rate limit/i.test(message)))
    throw new RateLimited(pauseOf(error.headers));
  const denied = errors.find(
    ({ type, path }) =>
      type === 'INSUFFICIENT_SCOPES' ||
      (/^(?:NOT_FOUND|FORBIDDEN)$/.test(type) && /^repository(?:,(?:pullRequests|issues))?$/.test(String(path))),
  );
  if (denied) throw refusal(repository, denied.message);
  // What the token may not see, such as an issue in another repository, stays null however often it is asked for.
  const lost = errors.find(
    ({ type, path }) =>
      !(type === 'NOT_FOUND' && path?.length <= 2) &&
      !(type === 'FORBIDDEN' && path?.includes('closingIssuesReferences')),
  );
  if (lost || !error.data) throw new Incomplete(lost?.message ?? 'no data');
  return error.data;
}

function explain(error: unknown, repository: GitHubRepository): Error {
  const { status = 0, response, name, cause } = error as Error & { status?: number; response?: { headers: Headers } };
  const message = messageOf(error);
  if (!response) {
    const isTimeout =
      name === 'TimeoutError' ||
      (cause as Error | undefined)?.name === 'TimeoutError' ||
      /other side closed|terminated/.test(message);
    return isTimeout
      ? new Incomplete(message)
      : new BrainError('outage', `${repository.host} cannot be reached: ${message}`);
  }
  const { headers } = response;
  const isLimited =
    headers['retry-after'] !== undefined || headers['x-ratelimit-remaining'] === '0' || /rate limit/i.test(message);
  if (status === 429 || (status === 403 && isLimited)) return new RateLimited(pauseOf(headers));
  return status >= 500
    ? new Incomplete(`HTTP ${status}`)
    : refusal(repository, `${message.slice(0, 200)} (HTTP ${status}).`);
}

export function githubClient(repository: GitHubRepository, token: string): Ask {
  return async <Data>(query: string, variables: Record<string, unknown> = {}) => {
    const request = { signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) };
    const options = {
      ...variables,
      baseUrl: repository.endpoint.replace(/\/graphql$/, ''),
      headers: { authorization: `bearer ${token}` },
      request,
    };
    const data = await graphql<Data>(query, options).catch((error) => {
      if (error instanceof GraphqlResponseError) return dataDespite<Data>(error, repository);
      throw explain(error, repository);
    });
    if (!data) throw new Incomplete('the answer holds no data');
    return data;
  };
}
