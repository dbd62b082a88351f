import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { BrainError, messageOf } from '../../memory/errors.ts';
import { defaultBranch, resolveCommit } from './refs.ts';
import { findRepository, type Repository } from './repository.ts';
import { GitError, type GitOptions, git } from './run.ts';

/** Where a mirror is fetched from: an address, or a folder on this machine. */
export interface Upstream {
  address: string;
  /** An HTTP header that goes only to addresses under `site`. */
  authorization: { site: string; header: string } | null;
}

const REFUSED =
  /authentication failed|could not read username|permission denied|not found|does not appear to be|not our ref|host key verification|not allowed|returned error: 40[134]/i;

/** Fetches of one mirror go one at a time. */
const busy = new Map<string, Promise<unknown>>();

export function mirrorAt(home: string, projectId: string): Repository {
  const mirrors = join(home, 'mirrors');
  mkdirSync(mirrors, { recursive: true, mode: 0o700 });
  const directory = join(realpathSync(mirrors), `${projectId}.git`);
  return { directory, gitDir: directory, commonDir: directory, bare: true };
}

function fetchOptions({ authorization }: Upstream, signal: AbortSignal): GitOptions {
  // Through the environment, the token shows in no list of processes and is written to no file.
  const header = authorization && {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `http.${authorization.site}.extraHeader`,
    GIT_CONFIG_VALUE_0: authorization.header,
  };
  const config = ['gc.autoDetach=false', 'http.lowSpeedLimit=1', 'http.lowSpeedTime=120'];
  return { online: { GIT_ALLOW_PROTOCOL: 'file:git:http:https:ssh', ...header }, config, signal };
}

/** A checkout's HEAD is only the branch that someone is working on. */
async function upstreamDefault(
  { directory }: Repository,
  { address }: Upstream,
  options: GitOptions,
): Promise<string | undefined> {
  const local = existsSync(address) ? await findRepository(address) : null;
  const branch = local && !local.bare ? await defaultBranch(local, null) : null;
  return (
    branch?.name ??
    /^ref: refs\/heads\/(\S+)/.exec(
      await git(directory, ['ls-remote', '--symref', '--', address, 'HEAD'], options),
    )?.[1]
  );
}

async function fetchInto(
  mirror: Repository,
  upstream: Upstream,
  commits: string[],
  signal: AbortSignal,
): Promise<void> {
  const { directory } = mirror;
  const options = fetchOptions(upstream, signal);
  const fetch = (...refspecs: string[]): Promise<string> =>
    git(
      directory,
      ['fetch', '--quiet', '--prune', '--update-shallow', '--no-write-fetch-head', '--', upstream.address, ...refspecs],
      options,
    );
  mkdirSync(directory, { recursive: true });
  await git(directory, ['init', '--quiet', '--bare', '--template=']);
  const branch = await upstreamDefault(mirror, upstream, options);
  if (branch) await git(directory, ['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
  await fetch('+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*');
  // A push may have cut off a commit that another worker planned to read.
  for (const commit of commits) if (!(await resolveCommit(mirror, commit))) await fetch(commit);
}

export async function hasCommits(mirror: Repository, commits: string[]): Promise<boolean> {
  if (commits.length > 0 && !existsSync(join(mirror.directory, 'HEAD'))) return false;
  return (await Promise.all(commits.map((commit) => resolveCommit(mirror, commit)))).every(Boolean);
}

/** Makes the mirror's branches and tags those of the upstream, and makes sure that it has `commits`. */
export async function updateMirror(
  mirror: Repository,
  upstream: Upstream,
  commits: string[],
  signal: AbortSignal,
): Promise<void> {
  const turn = Promise.allSettled([busy.get(mirror.directory)]).then(() =>
    fetchInto(mirror, upstream, commits, signal),
  );
  busy.set(mirror.directory, turn);
  try {
    await turn;
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const isRefused = REFUSED.test(error.message);
    const advice = isRefused ? " Check the project's URL, and that the worker has a token or key for it." : '';
    throw new BrainError(
      isRefused ? 'failure' : 'outage',
      `The worker could not fetch ${upstream.address}: ${messageOf(error)}${advice}`,
    );
  }
}
