import type { Store } from './ports.ts';
import type { Project } from './records.ts';
import type { Settings } from './settings.ts';

/** `sync` makes a project's schedules agree with its settings, and `list` changes nothing. */
export const SCHEDULE_CHANGES = ['sync', 'list', 'run', 'pause', 'resume', 'remove'] as const;
export type ScheduleChange = (typeof SCHEDULE_CHANGES)[number];

export interface ScheduleState {
  id: string;
  project: string;
  mode: 'nightly' | 'ingest';
  timeZone: string;
  paused: boolean;
  next: string | null;
  last: string | null;
}

export interface Scheduler {
  /** Gives the project's schedules as they are afterwards. */
  schedule(project: Project, store: Store, change: ScheduleChange, settings: Settings): Promise<ScheduleState[]>;
}
