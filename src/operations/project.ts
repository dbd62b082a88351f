import * as z from 'zod/mini';
import { sortBy } from '../memory/collections.ts';
import { BrainError } from '../memory/errors.ts';
import type { Project } from '../memory/records.ts';
import { label } from './fields.ts';
import { defineOperation } from './operation.ts';
import { identityOf, nameAlias, resolveByName } from './projects/identity.ts';
import { registerUrl } from './projects/register-url.ts';

export interface ProjectReport extends Project {
  /** The other names and the URLs that lead to it. */
  aliases: string[];
  current: boolean;
}

export const listProjects = defineOperation({
  name: 'list-projects',
  input: z.object({}),

  async run(session): Promise<{ projects: ProjectReport[] }> {
    const isInProject = session.host.project !== null || (await session.repository()) !== null;
    const current = isInProject ? (await session.open('read')).project.id : null;
    const projects = (await (await session.storage()).catalog.list()).map((project) => ({
      ...project,
      aliases: [...new Set(project.aliases.flatMap((alias) => /^(?:name|url):(.*)/s.exec(alias)?.[1] ?? []))]
        .filter((alias) => alias !== project.name.toLowerCase())
        .sort(),
      current: project.id === current,
    }));
    return { projects: sortBy(projects, ({ name }) => [name]) };
  },
});

export const registerProject = defineOperation({
  name: 'register-project',
  input: z.object({ name: z.optional(label), url: z.optional(label) }),

  async run(session, { name, url }): Promise<{ project: Project }> {
    const { catalog } = await session.storage();
    if (url) return { project: await registerUrl(catalog, url, name) };
    const named = name ? await resolveByName(catalog, name) : null;
    if (named && !named.isNew && named.project.id !== (await session.open('read')).project.id) {
      const advice = `Choose another, or run \`brain project link ${name}\` to share its memory.`;
      throw new BrainError('conflict', `The name ${name} belongs to another project. ${advice}`);
    }
    const project = { ...(await session.open('write')).project, ...(named && { name: named.project.name }) };
    await catalog.save(project, [nameAlias(project.name)]);
    return { project };
  },
});

export const linkProject = defineOperation({
  name: 'link-project',
  input: z.object({ name: label }),

  async run(session, { name }): Promise<{ project: Project; previous: Project | null }> {
    const { catalog } = await session.storage();
    const { project, isNew } = await resolveByName(catalog, name);
    if (isNew) throw new BrainError('failure', `There is no project "${name}". \`brain project\` lists them.`);
    const { aliases } = await identityOf(await session.requireRepository());
    const [previous = null] = [...(await catalog.find(aliases)).values()].filter(({ id }) => id !== project.id);
    await catalog.save(project, aliases);
    return { project, previous };
  },
});
