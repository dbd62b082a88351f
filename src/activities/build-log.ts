import type { BuildMode } from '../memory/build.ts';
import type { ProjectStorage, Store } from '../memory/ports.ts';
import { endRun } from './model/spend.ts';

export const LAST_BUILD = 'last-build';
export const LAST_ATTEMPT = 'last-attempt';
const LAST_NIGHTLY = 'last-nightly';

const NIGHTLY_GAP_MS = 12 * 3600 * 1000;

export interface LastBuild {
  commit: string | null;
  date: string;
}

/** A build that has not succeeded: it is running, was killed, or failed with `problem`. */
export interface Attempt {
  date: string;
  problem: string | null;
}

export async function recordAttempt({ store }: ProjectStorage, problem: string | null): Promise<void> {
  const attempt: Attempt = { date: new Date().toISOString(), problem };
  await store.write({ state: { [LAST_ATTEMPT]: attempt } });
}

/** `derived` is the mode of the build, if it derived anything. */
export async function recordBuild(
  { store }: ProjectStorage,
  commit: string | null,
  derived: BuildMode | null,
): Promise<void> {
  const lastBuild: LastBuild = { commit, date: new Date().toISOString() };
  const nightly = derived === 'nightly' && { [LAST_NIGHTLY]: lastBuild.date };
  if (derived !== 'sessions')
    await store.write({ state: { [LAST_BUILD]: lastBuild, [LAST_ATTEMPT]: null, ...nightly } });
  await endRun(store);
}

/** Deriving is the costly part, so a schedule does it at most once in 12 hours. */
export async function mayDerive(store: Store, mode: BuildMode): Promise<boolean> {
  if (mode !== 'nightly') return mode === 'build';
  const last = await store.state<string>(LAST_NIGHTLY);
  return !last || Math.abs(Date.now() - Date.parse(last)) >= NIGHTLY_GAP_MS;
}

/** Embedded, the nightly pass runs when a session next starts. It never makes a project's first build. */
export async function isNightlyDue(store: Store): Promise<boolean> {
  const last = await store.state<LastBuild>(LAST_BUILD);
  return last !== null && Math.abs(Date.now() - Date.parse(last.date)) >= NIGHTLY_GAP_MS;
}
