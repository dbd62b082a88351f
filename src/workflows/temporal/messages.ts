/** What the workflows and their clients say to each other. Recorded histories hold these names, so they never change. */

import type { BuildMode } from '../../memory/build.ts';

export const WRITER_WORKFLOW = 'projectBuilds';
export const SCHEDULED_WORKFLOW = 'scheduledBuild';

export const TRIGGER_SIGNAL = 'requestBuild';
/** Asked of the writer: the id of the build that serves a trigger. */
export const BUILD_OF_QUERY = 'buildOf';
/** Asked of a build: the ids of the steps that are running. */
export const STEPS_QUERY = 'runningSteps';
/** Asked of a step. */
export const PROGRESS_QUERY = 'progress';

export interface ProjectLabel {
  id: string;
  name: string;
}

export interface Trigger {
  id: string;
  ref: string | null;
  full: boolean;
  mode: BuildMode;
}

/** All the triggers that one build serves. */
export interface Order {
  workflowId: string;
  refs: (string | null)[];
  full: boolean;
  mode: BuildMode;
}

/** The innermost cause of a failure. Temporal wraps it once for each activity and child on its way up. */
export function rootCause(error: Error): Error & { type?: string } {
  return error.cause instanceof Error ? rootCause(error.cause) : error;
}
