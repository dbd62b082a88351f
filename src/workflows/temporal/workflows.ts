/** The entry point of the workflow bundle. */

import type { BuildMode } from '../../memory/build.ts';
import type { ProjectLabel } from './messages.ts';
import { activitiesFor } from './proxy.ts';

export { buildProject } from './build-project.ts';
export { projectBuilds } from './project-builds.ts';
export {
  runStep as readCommits,
  runStep as readDocs,
  runStep as readPullRequests,
  runStep as readIssues,
  runStep as readSessions,
  runStep as wordHandoffs,
  runStep as findDecisions,
  runStep as updateIndex,
  runStep as extractWithModel,
  runStep as compareWithModel,
} from './steps.ts';

/** A schedule can only start a workflow, so this one passes the trigger on to the project's writer. */
export function scheduledBuild(project: ProjectLabel, mode: BuildMode): Promise<string> {
  return activitiesFor(project.name).triggerBuild(project.id, mode);
}
