import { Client, Connection, NamespaceNotFoundError, ServiceError } from '@temporalio/client';
import { branchNameOf, resolveCommit } from '../../adapters/git/refs.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import type { BuildRequest, Runner } from '../../memory/build.ts';
import { BrainError } from '../../memory/errors.ts';
import type { Session } from '../../operations/session.ts';
import { rootCause } from '../../workflows/temporal/messages.ts';
import { temporalSettings, unreachable } from './connection.ts';
import { Follower } from './follow.ts';
import { changeSchedules } from './schedules.ts';
import { type Triggered, triggerBuild, writerIdOf } from './trigger.ts';

/** `HEAD` and `origin/main` mean something only in the caller's checkout. The worker has plain branches. */
async function refForWorker(repository: Repository | null, ref: string | null): Promise<string | null> {
  const commit = repository && ref && (await resolveCommit(repository, ref));
  return commit ? ((await branchNameOf(repository, ref)) ?? commit) : ref;
}

/** Starts workflows on Temporal, where a worker runs them. */
export function temporalRunner(session: Session): Runner {
  const settings = temporalSettings();
  const { namespace, taskQueue } = settings;

  const withClient = async <Result>(work: (client: Client) => Promise<Result>): Promise<Result> => {
    const connection = await Connection.connect({ ...settings.connection, connectTimeout: '5 seconds' }).catch(
      (error) => {
        throw unreachable(settings, error);
      },
    );
    try {
      return await work(new Client({ connection, namespace }));
    } catch (error) {
      if (error instanceof NamespaceNotFoundError)
        throw new BrainError('usage', `Temporal has no namespace "${namespace}". Check BRAIN_TEMPORAL_NAMESPACE.`);
      throw error instanceof ServiceError ? unreachable(settings, rootCause(error)) : error;
    } finally {
      await connection.close();
    }
  };

  const trigger = async (client: Client, request: BuildRequest): Promise<Triggered> => {
    const { project, store, repository } = await session.open('write');
    return triggerBuild(client, taskQueue, project, store, {
      ...request,
      ref: await refForWorker(repository, request.ref),
    });
  };

  return {
    build: (request, observer) =>
      withClient(async (client) => new Follower(client, settings, observer).follow(await trigger(client, request))),
    start: (request) => withClient(async (client) => `workflow ${(await trigger(client, request)).writer.workflowId}`),
    schedule: (project, store, change, projectSettings) =>
      withClient(async (client) =>
        changeSchedules(
          { client, taskQueue, project, writerId: await writerIdOf(project, store) },
          change,
          projectSettings,
        ),
      ),
  };
}
