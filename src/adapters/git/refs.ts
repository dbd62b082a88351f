import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BrainError } from '../../memory/errors.ts';
import type { Repository } from './repository.ts';
import { git, gitLines, gitOrNull, isoDate } from './run.ts';

const USUAL_DEFAULTS = ['main', 'master', 'trunk'];

export async function resolveCommit({ directory }: Repository, revision: string): Promise<string | null> {
  if (/^[-^]/.test(revision)) return null;
  // Unlike rev-parse, rev-list can be told not to fetch a missing object.
  const args = ['rev-list', '--no-walk', '--ignore-missing', '--missing=allow-any', `${revision}^{commit}`, '--'];
  return revision.includes('..') ? null : ((await gitLines(directory, args))[0] ?? null);
}

/** The branch that a revision names, if it names one. */
export async function branchNameOf({ directory }: Repository, revision: string): Promise<string | null> {
  const ref = await gitOrNull(directory, ['rev-parse', '--verify', '--quiet', '--symbolic-full-name', revision]);
  return /^refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec(ref ?? '')?.[1] ?? null;
}

export async function isAncestor({ directory }: Repository, ancestor: string, descendant: string): Promise<boolean> {
  return (await gitOrNull(directory, ['merge-base', '--is-ancestor', ancestor, descendant])) !== null;
}

/** As `isAncestor`, for a stored commit, which this clone may lack. */
export async function leadsTo(repository: Repository, stored: string, target: string): Promise<boolean> {
  return (
    stored === target || ((await resolveCommit(repository, stored)) !== null && isAncestor(repository, stored, target))
  );
}

export function mergeBase({ directory }: Repository, one: string, other: string): Promise<string | null> {
  return gitOrNull(directory, ['merge-base', one, other]);
}

/** The branch that counts as merged, at its local tip unless origin's is simply ahead. Null if none is known. */
export async function defaultBranch(
  repository: Repository,
  preferred: string | null,
): Promise<{ name: string; commit: string } | null> {
  const format = '--format=%(refname) %(objectname) %(symref)';
  const lines = await gitLines(repository.directory, ['for-each-ref', format, 'refs/heads', 'refs/remotes/origin']);
  const refs = new Map(lines.map((line) => line.split(' ')).map(([ref, commit, target]) => [ref, { commit, target }]));
  const origins = refs.get('refs/remotes/origin/HEAD')?.target?.replace('refs/remotes/origin/', '');
  for (const name of preferred ? [preferred] : [...(origins ? [origins] : []), ...USUAL_DEFAULTS]) {
    const [local, remote] = [refs.get(`refs/heads/${name}`)?.commit, refs.get(`refs/remotes/origin/${name}`)?.commit];
    const isBehind = local && remote && local !== remote && (await isAncestor(repository, local, remote));
    const commit = isBehind ? remote : (local ?? remote);
    if (commit) return { name, commit };
  }
  if (!preferred) return null;
  throw new BrainError(
    'usage',
    `The default branch is set to "${preferred}", which this repository lacks. Run \`brain config unset defaultBranch\`.`,
  );
}

export async function commitDate({ directory }: Repository, commit: string): Promise<string> {
  return isoDate((await git(directory, ['rev-list', '--no-walk', '--timestamp', commit, '--'])).split(' ')[0]);
}

export async function rootCommit({ directory }: Repository): Promise<string | null> {
  return (
    (
      await gitLines(directory, ['rev-list', '--ignore-missing', '--first-parent', '--max-parents=0', 'HEAD', '--'])
    )[0] ?? null
  );
}

/** The commits whose parents a shallow clone lacks. */
export async function shallowBoundary({ commonDir }: Repository): Promise<string[]> {
  const file = join(commonDir, 'shallow');
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean).sort() : [];
}

/** The commits, oldest first and by default without merges, that `include` reaches and `exclude` does not. */
export async function listCommits(
  { directory }: Repository,
  include: string[],
  exclude: string[],
  which: 'plain' | 'all' = 'plain',
): Promise<string[]> {
  const options = [...(which === 'plain' ? ['--no-merges'] : []), '--date-order', '--reverse'];
  return include.length > 0 ? gitLines(directory, ['rev-list', ...options, ...include, '--not', ...exclude, '--']) : [];
}

/** A commit that all of these descend from. For very many it gives up, as the answer would be near the root. */
export async function commonAncestor({ directory }: Repository, commits: string[]): Promise<string | null> {
  return commits.length <= 200 ? gitOrNull(directory, ['merge-base', '--octopus', ...commits]) : null;
}

export async function lastCommitTouching(
  { directory }: Repository,
  commit: string,
  paths: string[],
): Promise<string | null> {
  return (
    (await git(directory, [
      'rev-list',
      '-1',
      '--no-merges',
      commit,
      '--',
      ...paths.map((path) => `:(literal)${path}`),
    ])) || null
  );
}

/** GitHub names a pull request in the merge commit that it makes. */
export async function hasMergeOfPull({ directory }: Repository, commit: string, pull: string): Promise<boolean> {
  return (
    (await git(directory, [
      'rev-list',
      '-1',
      '--merges',
      '--basic-regexp',
      `--grep=^Merge pull request #${pull} `,
      commit,
      '--',
    ])) !== ''
  );
}

/** By name. A local branch goes before origin's. */
export async function branchTips({ directory }: Repository): Promise<Map<string, string>> {
  const lines = await gitLines(directory, [
    'for-each-ref',
    '--format=%(refname) %(objectname)',
    'refs/heads',
    'refs/remotes/origin',
  ]);
  return new Map(
    lines
      .reverse()
      .map((line) => line.replace(/^refs\/(?:heads|remotes\/origin)\//, '').split(' ') as [string, string]),
  );
}

/** The objects of these commits that a partial clone lacks. */
export async function missingObjects({ directory }: Repository, commits: string[]): Promise<Set<string>> {
  const args = ['rev-list', '--no-walk', '--objects', '--no-object-names', '--missing=print', '--stdin'];
  const lines = await gitLines(directory, args, { input: `${commits.join('\n')}\n` });
  return new Set(lines.filter((line) => line.startsWith('?')).map((line) => line.slice(1)));
}

/** Those of the commits that this clone has. */
export async function presentCommits({ directory }: Repository, commits: string[]): Promise<string[]> {
  const args = ['rev-list', '--no-walk', '--reverse', '--ignore-missing', '--missing=allow-any', '--stdin'];
  return commits.length > 0 ? gitLines(directory, args, { input: `${commits.join('\n')}\n` }) : [];
}

/** The commits that changed a file, newest first. */
export function commitsOfFile({ directory }: Repository, commit: string, path: string): Promise<string[]> {
  return gitLines(directory, ['rev-list', '--no-merges', commit, '--', `:(literal)${path}`]);
}
