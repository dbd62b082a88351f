import * as z from 'zod/mini';
import { rootCommit } from '../adapters/git/refs.ts';
import type { Repository } from '../adapters/git/repository.ts';
import type { BuildResult } from '../memory/build.ts';
import { BrainError } from '../memory/errors.ts';
import type { Project } from '../memory/records.ts';
import { flag, label } from './fields.ts';
import { defineOperation } from './operation.ts';
import { homeFolderOf, identityOf } from './projects/identity.ts';
import type { Session } from './session.ts';

export interface BuildReport extends Pick<BuildResult, 'commit' | 'commits' | 'docs' | 'failed'> {
  project: string;
  /** Commits and docs together. */
  read: number;
  /** New sources and new decisions together. */
  new: number;
  newSources: number;
  newDecisions: number;
}

/** Notes where a project is built from, and refuses to mix an unrelated repository into one that was named. */
async function attach(session: Session, project: Project, repository: Repository): Promise<void> {
  const path = homeFolderOf(repository);
  if (project.path === path && (project.url || project.root)) return;
  const { catalog } = await session.storage();
  const [{ aliases, remote }, root] = await Promise.all([identityOf(repository), rootCommit(repository)]);
  const isLinked = [...(await catalog.find(aliases)).values()].some(({ id }) => id === project.id);
  const isUnrelated = (project.root ?? project.url) && project.root !== root && (!remote || remote.url !== project.url);
  if (!isLinked && isUnrelated) {
    const advice = `Build it from ${project.path ?? project.url}, or run \`brain project link ${project.name}\` here first.`;
    throw new BrainError('conflict', `Project ${project.name} belongs to another repository. ${advice}`);
  }
  await catalog.save({ ...project, url: project.url ?? remote?.url ?? null, path, root }, []);
}

export const build = defineOperation({
  name: 'build',
  input: z.object({ ref: z.optional(label), full: flag }),

  async run(session, { ref = null, full }): Promise<BuildReport> {
    const repository = await session.requireRepository();
    const brain = await session.open('write');
    await attach(session, brain.project, repository);
    const runner = await session.host.runner(session);
    const result = await runner.build({ project: brain.project.id, ref, full }, session.host.observer);
    const { commit, commits, docs, sources, decisions, failed } = result;
    const totals = { read: commits + docs, new: sources + decisions, failed };
    return {
      project: brain.project.name,
      commit,
      ...totals,
      commits,
      docs,
      newSources: sources,
      newDecisions: decisions,
    };
  },
});
