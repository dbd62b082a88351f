import { BrainError } from '../memory/errors.ts';
import type { Storage } from '../memory/ports.ts';
import { brainHome } from './home.ts';
import type { TeamStorageSettings } from './team-storage.ts';

const TEAM_VARIABLES = ['BRAIN_NEO4J_URL', 'BRAIN_MEILISEARCH_URL', 'BRAIN_TEMPORAL_ADDRESS'];

export function isTeamDeployment(): boolean {
  return TEAM_VARIABLES.some((name) => process.env[name]);
}

export function requireVariable(name: string): string {
  const value = process.env[name]?.trim();
  if (value) return value;
  throw new BrainError(
    'usage',
    `The team deployment needs ${name}. Set it, or unset ${TEAM_VARIABLES.join(', ')} to run embedded.`,
  );
}

/** Messages show these addresses, so they must hold no password. */
function requireUrl(name: string, schemes: RegExp, example: string): string {
  const value = requireVariable(name);
  const url = URL.parse(value);
  if (url && schemes.test(url.protocol) && !url.username && !url.password) return value;
  throw new BrainError('usage', `${name} must look like ${example}, with no password in it.`);
}

function teamStorageSettings(): TeamStorageSettings {
  const { env } = process;
  return {
    neo4j: {
      url: requireUrl('BRAIN_NEO4J_URL', /^(?:bolt|neo4j)(?:\+s|\+ssc)?:$/, 'bolt://localhost:7687'),
      user: env.BRAIN_NEO4J_USER || 'neo4j',
      password: env.BRAIN_NEO4J_PASSWORD ?? '',
      database: env.BRAIN_NEO4J_DATABASE || undefined,
    },
    meilisearch: {
      url: requireUrl('BRAIN_MEILISEARCH_URL', /^https?:$/, 'http://localhost:7700'),
      key: env.BRAIN_MEILISEARCH_KEY || undefined,
    },
  };
}

/** Opens the deployment that the environment selects, and loads the drivers of no other. */
export async function openStorage(): Promise<Storage> {
  if (!isTeamDeployment()) return (await import('./sqlite/storage.ts')).openSqliteStorage(brainHome());
  const settings = teamStorageSettings();
  return (await import('./team-storage.ts')).openTeamStorage(settings);
}
