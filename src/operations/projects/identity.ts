import { existsSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { rootCommit } from '../../adapters/git/refs.ts';
import { findRepository, originUrl, type Repository } from '../../adapters/git/repository.ts';
import { BrainError } from '../../memory/errors.ts';
import { shortHash } from '../../memory/ids.ts';
import type { Catalog } from '../../memory/ports.ts';
import type { Project } from '../../memory/records.ts';
import { parseRemote, type Remote } from '../../memory/remote-url.ts';

const MOST_LOCAL_ORIGINS = 4;
const LONGEST_NAME = 200;

/** What a repository is known by. */
export interface Identity {
  /** Its own folder, those of the local repositories that it was cloned from, then its URL. */
  aliases: string[];
  remote: Remote | null;
}

/** A project, and the aliases that the catalog has yet to learn for it. */
export interface Resolved {
  project: Project;
  isNew: boolean;
  missingAliases: string[];
}

/** Survives a move of the folder, while a new repository at the same path gets another. */
export function folderAlias({ commonDir }: Repository): string {
  const { ino, birthtimeMs } = statSync(commonDir, { bigint: true });
  return `folder:${shortHash(hostname(), String(ino), String(birthtimeMs || commonDir))}`;
}

async function localOrigin(repository: Repository, address: string): Promise<Repository | null> {
  const path = resolve(repository.directory, address.startsWith('file://') ? fileURLToPath(address) : address);
  const found = existsSync(path) && statSync(path).isDirectory() ? await findRepository(path) : null;
  return found?.commonDir === repository.commonDir ? null : found;
}

export async function identityOf(repository: Repository, depth: number = 0): Promise<Identity> {
  const own = folderAlias(repository);
  const address = await originUrl(repository);
  const remote = address ? parseRemote(address) : null;
  if (remote) return { aliases: [own, `url:${remote.identity}`], remote };
  const origin = address && depth < MOST_LOCAL_ORIGINS ? await localOrigin(repository, address) : null;
  const inherited = origin ? await identityOf(origin, depth + 1) : { aliases: [], remote: null };
  return { ...inherited, aliases: [own, ...inherited.aliases] };
}

export function nameAlias(name: string): string {
  return `name:${name.toLowerCase()}`;
}

/** The main checkout, which outlives the linked worktrees. */
export function homeFolderOf({ commonDir, bare, directory }: Repository): string {
  if (basename(commonDir) === '.git') return dirname(commonDir);
  return bare ? commonDir : directory;
}

/** A copy to another disk or a restored backup is a new folder, but its old one is gone and its history is the same. */
async function movedProject(catalog: Catalog, repository: Repository): Promise<Project | undefined> {
  const homeless = (await catalog.list()).filter(
    ({ url, path, root }) => !url && root && path && (path === homeFolderOf(repository) || !existsSync(path)),
  );
  const root = homeless.length > 0 ? await rootCommit(repository) : null;
  const found = homeless.find((project) => project.root === root);
  return found && { id: found.id, name: found.name, url: null, path: homeFolderOf(repository), root };
}

export async function resolveByName(catalog: Catalog, name: string): Promise<Resolved> {
  if (!name.trim() || name.length > LONGEST_NAME) {
    throw new BrainError('usage', `A project's name must have between 1 and ${LONGEST_NAME} characters.`);
  }
  const aliases = [`id:${name}`, nameAlias(name), `url:${parseRemote(name)?.identity ?? name.toLowerCase()}`];
  const known = await catalog.find(aliases);
  const [project] = aliases.flatMap((alias) => known.get(alias) ?? []);
  if (project) return { project, isNew: false, missingAliases: [] };
  // A URL may carry a token, and a name is shown everywhere.
  const shown = name.includes('://') ? (parseRemote(name)?.identity ?? name) : name;
  const id = shortHash('project', nameAlias(shown));
  return {
    project: { id, name: shown, url: null, path: null },
    isNew: true,
    missingAliases: [`id:${id}`, nameAlias(shown)],
  };
}

/** A folder stays with its project when its remote appears or changes, and the new URL becomes an alias. */
export async function resolveByRepository(catalog: Catalog, repository: Repository): Promise<Resolved> {
  const { aliases, remote } = await identityOf(repository);
  const path = homeFolderOf(repository);
  const wanted = remote?.identity ?? basename(path).replace(/\.git$/, '');
  const known = await catalog.find([...aliases, nameAlias(wanted)]);
  const missingAliases = aliases.filter((alias) => !known.has(alias));
  const project = aliases.flatMap((alias) => known.get(alias) ?? [])[0] ?? (await movedProject(catalog, repository));
  if (project)
    return { project: { ...project, url: project.url ?? remote?.url ?? null }, isNew: false, missingAliases };

  const id = shortHash('project', aliases.at(-1) ?? '');
  const name = (known.get(nameAlias(wanted))?.id ?? id) === id ? wanted : `${wanted}-${id.slice(0, 6)}`;
  return {
    project: { id, name, url: remote?.url ?? null, path, root: remote ? null : await rootCommit(repository) },
    isNew: true,
    missingAliases: [...missingAliases, `id:${id}`, nameAlias(name)],
  };
}
