import {
  type Client,
  ScheduleAlreadyRunning,
  type ScheduleHandle,
  ScheduleNotFoundError,
  type ScheduleOptions,
  ScheduleOverlapPolicy,
} from '@temporalio/client';
import type { Project } from '../../memory/records.ts';
import type { ScheduleChange, ScheduleState } from '../../memory/scheduling.ts';
import type { Settings } from '../../memory/settings.ts';
import { SCHEDULED_WORKFLOW } from '../../workflows/temporal/messages.ts';
import { labelOf } from './trigger.ts';

type Mode = ScheduleState['mode'];
const MODES: Mode[] = ['nightly', 'ingest'];

/** One project's schedules. */
export interface Scheduled {
  client: Client;
  taskQueue: string;
  project: Project;
  writerId: string;
}

function handleOf({ client, writerId }: Scheduled, mode: Mode): ScheduleHandle {
  return client.schedule.getHandle(`${writerId}-${mode}`);
}

async function unlessAbsent<Result>(work: Promise<Result>): Promise<Result | null> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof ScheduleNotFoundError) return null;
    throw error;
  }
}

function specOf(mode: Mode, { timeZone, ingestEvery }: Settings): ScheduleOptions['spec'] | null {
  // No clock change skips or repeats 04:00. With the jitter and the catch-up, a run starts before 06:00.
  if (mode === 'nightly') return { calendars: [{ hour: 4 }], timezone: timeZone, jitter: '85 minutes' };
  return ingestEvery ? { intervals: [{ every: ingestEvery * 60_000 }], jitter: ingestEvery * 6000 } : null;
}

async function save(scheduled: Scheduled, mode: Mode, settings: Settings): Promise<void> {
  const { client, taskQueue, project } = scheduled;
  const handle = handleOf(scheduled, mode);
  const spec = specOf(mode, settings);
  if (!spec) return void (await unlessAbsent(handle.delete()));
  const staticSummary = `Triggers the ${mode === 'nightly' ? 'nightly build' : 'ingestion'} of ${project.name}`;
  const options = {
    spec,
    action: {
      type: 'startWorkflow',
      workflowType: SCHEDULED_WORKFLOW,
      workflowId: handle.scheduleId,
      taskQueue,
      staticSummary,
      args: [labelOf(project), mode],
    },
    policies: { overlap: ScheduleOverlapPolicy.SKIP, catchupWindow: '30 minutes' },
  } satisfies Omit<ScheduleOptions, 'scheduleId'>;
  try {
    await client.schedule.create({ scheduleId: handle.scheduleId, ...options });
  } catch (error) {
    if (!(error instanceof ScheduleAlreadyRunning)) throw error;
    await handle.update(({ state }) => ({ ...options, state }));
  }
}

export async function changeSchedules(
  scheduled: Scheduled,
  change: ScheduleChange,
  settings: Settings,
): Promise<ScheduleState[]> {
  const states: ScheduleState[] = [];
  for (const mode of MODES) {
    const handle = handleOf(scheduled, mode);
    if (change === 'sync') await save(scheduled, mode, settings);
    if (change === 'pause') await unlessAbsent(handle.pause());
    if (change === 'resume') await unlessAbsent(handle.unpause());
    if (change === 'remove') await unlessAbsent(handle.delete());
    if (change === 'run' && mode === 'nightly') await unlessAbsent(handle.trigger());
    const description = change === 'remove' ? null : await unlessAbsent(handle.describe());
    if (!description) continue;
    const { scheduleId: id, spec, state, info } = description;
    const [next, last] = [info.nextActionTimes[0], info.recentActions.at(-1)?.takenAt].map(
      (time) => time?.toISOString() ?? null,
    );
    states.push({
      id,
      project: scheduled.project.name,
      mode,
      timeZone: spec.timezone || 'UTC',
      paused: state.paused,
      next: next ?? null,
      last: last ?? null,
    });
  }
  return states;
}
