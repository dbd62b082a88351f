import { createActivities } from '../activities/activities.ts';
import type { ProjectContext } from '../activities/context.ts';
import { withLease } from '../activities/lease.ts';
import type { Runner } from '../memory/build.ts';
import { build, runBatches } from '../workflows/build.ts';

/** Runs the workflow as a direct call. A killed run resumes because its activities keep their cursors in the store. */
export function embeddedRunner(context: ProjectContext): Runner {
  const activities = createActivities(async () => context);
  return {
    build: (request, observer) =>
      withLease(
        context.store,
        'build',
        () => observer.remark('Waiting for another build of this project to finish.'),
        () => build(activities, (job) => runBatches(activities, job, observer.progress), request),
      ),
  };
}
