import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { BrainError } from '../../memory/errors.ts';
import { parseRemote } from '../../memory/remote-url.ts';
import type { Settings } from '../../memory/settings.ts';

export interface GitHubRepository {
  /** The GraphQL endpoint. */
  endpoint: string;
  /** The site that the token is for. */
  host: string;
  owner: string;
  name: string;
}

/** Takes the address of a site, of its REST API or of its GraphQL endpoint. */
export function githubSite({ githubUrl }: Settings): Pick<GitHubRepository, 'endpoint' | 'host'> {
  const url = new URL(githubUrl ?? 'https://github.com');
  const host = url.host.replace(/^api\.(?=github\.com$|.*\.ghe\.com$)/, '');
  if (host === 'github.com' || host.endsWith('.ghe.com')) return { host, endpoint: `https://api.${host}/graphql` };
  return { host, endpoint: url.pathname.endsWith('/graphql') ? url.href : `${url.origin}/api/graphql` };
}

/** A token is sent only to the site that the user set, never to one that a repository's remote names. */
export function githubRepositoryOf(settings: Settings, originUrl: string | null): GitHubRepository {
  const site = githubSite(settings);
  const [originHost, ...path] = (originUrl && parseRemote(originUrl)?.identity.split('/')) || [];
  const isOnSite = originHost?.replace(/:\d+$/, '') === site.host.replace(/:\d+$/, '');
  const [owner, name] = settings.githubRepository?.split('/') ?? (isOnSite ? path : []);
  if (owner && name) return { ...site, owner, name };
  const advice =
    'For GitHub Enterprise, run `brain config set githubUrl URL`. Otherwise run `brain config set githubRepository OWNER/NAME`.';
  throw new BrainError('usage', `GitHub is turned on, but the project's origin is not on ${site.host}. ${advice}`);
}

export function tokenFromEnvironment(): string | undefined {
  return (process.env.GITHUB_TOKEN || process.env.GH_TOKEN)?.trim() || undefined;
}

export async function githubToken(host: string): Promise<string> {
  const token = tokenFromEnvironment();
  if (token) return token;
  try {
    return (await promisify(execFile)('gh', ['auth', 'token', '--hostname', host], { timeout: 10_000 })).stdout.trim();
  } catch (error) {
    throw new BrainError(
      'failure',
      `There is no token for ${host}. Set GITHUB_TOKEN where the build runs, or run \`gh auth login\`.`,
      { cause: error },
    );
  }
}
