import { BrainError } from '../../memory/errors.ts';
import { shortHash } from '../../memory/ids.ts';
import type { Catalog } from '../../memory/ports.ts';
import type { Project } from '../../memory/records.ts';
import { parseRemote } from '../../memory/remote-url.ts';
import { nameAlias, resolveByName } from './identity.ts';

/** Registers a repository by its address. Clones of it then find the project by their origin. */
export async function registerUrl(catalog: Catalog, address: string, givenName: string | undefined): Promise<Project> {
  const remote = parseRemote(address);
  if (!remote || !/^(?:https?|ssh|git):\/\/|^[^-:][^:]*:(?!\/\/|:)/.test(remote.url)) {
    throw new BrainError(
      'usage',
      '--url takes an https, ssh or git address. To register a folder, give it with -C DIR.',
    );
  }
  const alias = `url:${remote.identity}`;
  const atUrl = (await catalog.find([alias])).get(alias);
  const named = givenName ? await resolveByName(catalog, givenName) : null;
  if (named && !named.isNew && (atUrl ? atUrl.id !== named.project.id : named.project.url !== null)) {
    const advice = `If ${named.project.name} has moved, run \`brain project link ${named.project.name}\` in a clone of the new address first.`;
    throw new BrainError('conflict', `The name ${named.project.name} belongs to another repository. ${advice}`);
  }
  const known = atUrl ?? (named && !named.isNew ? named.project : null);
  const name = named?.project.name ?? known?.name ?? remote.identity;
  const project: Project = {
    path: null,
    ...known,
    id: known?.id ?? shortHash('project', alias),
    name,
    url: remote.url,
  };
  await catalog.save(project, [alias, `id:${project.id}`, nameAlias(name)]);
  return project;
}
