import * as z from 'zod/mini';
import { rootCommit } from '../adapters/git/refs.ts';
import type { Repository } from '../adapters/git/repository.ts';
import type { BuildRequest, BuildResult, Runner } from '../memory/build.ts';
import { BrainError } from '../memory/errors.ts';
import type { Project } from '../memory/records.ts';
import { flag, label } from './fields.ts';
import { defineOperation } from './operation.ts';
import { homeFolderOf, identityOf } from './projects/identity.ts';
import type { Session } from './session.ts';

export interface BuildReport
  extends Pick<
    BuildResult,
    'commit' | 'commits' | 'docs' | 'pulls' | 'issues' | 'sessions' | 'failed' | 'modelCalls' | 'dropped' | 'halt'
  > {
  project: string;
  /** All kinds of source together. */
  read: number;
  /** New sources and new decisions together. */
  new: number;
  newSources: number;
  newDecisions: number;
}

const input = z.object({ ref: z.optional(label), full: flag });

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

/** A worker fetches the project's own repository, so on a team a build that names its project needs none here. */
async function prepare(
  session: Session,
  { ref, full }: z.output<typeof input>,
): Promise<{ name: string; request: BuildRequest; runner: Runner }> {
  const { deployment } = await session.storage();
  const runner = await session.host.runner(session);
  const known = deployment === 'team' && session.host.project !== null ? (await session.open('read')).project : null;
  const isRegistered = Boolean(known?.url ?? known?.path);
  if (known && !isRegistered && !(await session.repository())) {
    throw new BrainError(
      'usage',
      `Project ${known.name} has no repository. Run \`brain project register ${known.name} --url URL\`.`,
    );
  }
  const repository = isRegistered ? null : await session.requireRepository();
  const { project } = await session.open('write');
  if (repository) await attach(session, project, repository);
  return { name: project.name, request: { project: project.id, ref: ref ?? null, full, mode: 'build' }, runner };
}

export const build = defineOperation({
  name: 'build',
  input,

  async run(session, given): Promise<BuildReport> {
    const { name, request, runner } = await prepare(session, given);
    const {
      commit,
      sources,
      decisions,
      examined: _examined,
      ...counts
    } = await runner.build(request, session.host.observer);
    const read = counts.commits + counts.docs + counts.pulls + counts.issues + counts.sessions;
    return {
      project: name,
      commit,
      read,
      new: sources + decisions,
      ...counts,
      newSources: sources,
      newDecisions: decisions,
    };
  },
});

export const startBuild = defineOperation({
  name: 'start-build',
  input,

  async run(session, given): Promise<{ project: string; started: string }> {
    const { name, request, runner } = await prepare(session, given);
    return { project: name, started: await runner.start(request) };
  },
});
