import type { Activities } from '../activities/activities.ts';
import { addTallies, type BuildRequest, type BuildResult } from '../memory/build.ts';
import type { Job, RunJob } from './jobs.ts';

const MOST_ROUNDS = 3;

export async function build(activities: Activities, runJob: RunJob, request: BuildRequest): Promise<BuildResult> {
  const { project, mode } = request;
  const { commit, views, readsGitHub, readsSessions, wordsHandoffs, mayDerive, usesModel } =
    await activities.planBuild(request);
  let tally = addTallies();

  /** Waits for every job even if one fails, so that nothing still writes once the build has ended. */
  const run = async (...jobs: Job[]): Promise<void> => {
    const running = jobs.map(runJob);
    await Promise.allSettled(running);
    tally = addTallies(tally, ...(await Promise.all(running)));
  };
  const hasDerived = (): boolean =>
    mode === 'build' || mode === 'sessions' || tally.examined > 0 || tally.modelCalls > 0;
  const digest = async (): Promise<void> => {
    if (mayDerive) await run({ step: 'deduplicate', project });
    await run({ step: 'index', project });
  };

  // Sessions come first: an agent may be waiting for its handoff.
  if (readsSessions) await run({ step: 'sessions', project });
  if (mayDerive) await activities.tidy(project, request.full);
  for (const view of views) {
    await run({ step: 'commits', view }, { step: 'docs', view });
    await activities.finishView(view);
  }
  // The repository is digested first, so that its memory is there while GitHub is slow or down.
  await digest();
  if (wordsHandoffs && mayDerive && (mode === 'sessions' || tally.sessions > 0)) {
    await run({ step: 'handoffs', project });
    await digest();
  }
  if (readsGitHub) {
    await run({ step: 'pulls', project, commit }, { step: 'issues', project, commit });
    await digest();
  }
  if (usesModel && mayDerive && !tally.halt) {
    await run({ step: 'extract', project, commit });
    await digest();
    // A verdict can split a merged memory, whose parts are then compared in turn.
    for (let round = 0, examined = -1; round < MOST_ROUNDS && !tally.halt && examined < tally.examined; round++) {
      examined = tally.examined;
      await run({ step: 'relate', project });
      await digest();
    }
  }
  if (hasDerived()) {
    if (await activities.verify(project, views, request.full)) {
      await digest();
      await activities.verify(project, [], false);
    }
    await activities.compilePack(project);
  }
  await activities.recordBuild(project, commit, hasDerived() ? mode : null);
  return { commit, ...tally };
}
