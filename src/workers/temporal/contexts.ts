import { Context } from '@temporalio/activity';
import type { ContextOf } from '../../activities/context.ts';
import { hasCommits, mirrorAt, type Upstream, updateMirror } from '../../adapters/git/mirror.ts';
import { githubSite, tokenFromEnvironment } from '../../adapters/github/access.ts';
import { brainHome, readSettingLayers } from '../../adapters/home.ts';
import { BrainError } from '../../memory/errors.ts';
import type { Storage } from '../../memory/ports.ts';
import type { Project } from '../../memory/records.ts';
import { effectiveSettings, type Settings } from '../../memory/settings.ts';
import { resolveByName } from '../../operations/projects/identity.ts';

function upstreamOf({ name, url, path }: Project, settings: Settings): Upstream {
  const address = url ?? path;
  if (!address)
    throw new BrainError(
      'usage',
      `Project ${name} has no repository. Run \`brain project register ${name} --url URL\`.`,
    );
  const token = tokenFromEnvironment();
  const { host, endpoint } = githubSite(settings);
  const header = `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`;
  return { address, authorization: token ? { site: `${new URL(endpoint).protocol}//${host}/`, header } : null };
}

/** Nothing of a project is kept between steps, so a worker sees each change of its settings or address at once. */
export function mirrorContexts(storage: Storage): ContextOf {
  return async (id, needs = []) => {
    const { project, isNew } = await resolveByName(storage.catalog, id);
    if (isNew)
      throw new BrainError(
        'failure',
        `The worker's Neo4j has no project ${id}. Give the worker and the caller the same BRAIN_NEO4J_URL.`,
      );
    const { store, index } = await storage.open(id);
    const settings = effectiveSettings(await readSettingLayers(store));
    const repository = mirrorAt(brainHome(), id);
    const commits = needs === 'newest' ? [] : needs.filter((commit) => commit !== null);
    if (needs === 'newest' || !(await hasCommits(repository, commits))) {
      await updateMirror(repository, upstreamOf(project, settings), commits, Context.current().cancellationSignal);
    }
    return { project, store, index, settings, repository, isMirror: true };
  };
}
