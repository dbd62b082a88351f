import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { createActivities } from '../activities/activities.ts';
import type { ProjectContext } from '../activities/context.ts';
import { withLease } from '../activities/lease.ts';
import { readSettingLayers } from '../adapters/home.ts';
import type { BuildObserver, BuildRequest, BuildResult, Progress, Runner } from '../memory/build.ts';
import { BrainError, messageOf } from '../memory/errors.ts';
import { effectiveSettings } from '../memory/settings.ts';
import type { Session } from '../operations/session.ts';
import { build } from '../workflows/build.ts';
import { runBatches } from '../workflows/jobs.ts';

async function buildHere(
  context: ProjectContext,
  request: BuildRequest,
  observer: BuildObserver,
): Promise<BuildResult> {
  const activities = createActivities(async () => context);
  const afterBatch = async (progress: Progress): Promise<void> => {
    observer.progress(progress);
    if (progress.pauseMs) await sleep(progress.pauseMs);
  };
  try {
    return await build(activities, (job) => runBatches(activities, job, afterBatch), request);
  } catch (error) {
    // The store may be what failed, and the first error is the one to report.
    await activities.recordFailure(request.project, messageOf(error)).catch(() => undefined);
    throw error;
  }
}

/** Runs the workflow as a direct call. A killed run resumes because its activities keep their cursors in the store. */
export function embeddedRunner(session: Session): Runner {
  return {
    async build(request, observer) {
      const repository = await session.requireRepository();
      const { project, store, index, journal } = await session.open('write');
      const settings = effectiveSettings(await readSettingLayers(store));
      const onWait = (): void => observer.remark('Waiting for another build of this project to finish.');
      return withLease(store, 'build', onWait, () =>
        buildHere({ project, store, index, journal, repository, settings, isMirror: false }, request, observer),
      );
    },

    async start({ project, ref, full }) {
      const { directory } = await session.requireRepository();
      const options = [`--project=${project}`, ...(ref ? [`--ref=${ref}`] : []), ...(full ? ['--full'] : [])];
      const child = spawn(process.execPath, [process.argv[1] ?? '', 'build', '-C', directory, ...options], {
        detached: true,
        stdio: 'ignore',
        windowsHide: true,
      });
      child.unref();
      return `process ${child.pid}`;
    },

    async schedule() {
      throw new BrainError(
        'usage',
        'Schedules run on Temporal, and the embedded deployment has no daemon. Let cron run `brain build -C DIR`.',
      );
    },
  };
}
