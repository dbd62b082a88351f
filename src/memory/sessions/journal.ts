import type { HostName } from './hosts.ts';
import type { Happening } from './transcript.ts';

/** What a hook saw or did. Its texts are redacted and short, and its paths start at the top of the repository. */
export type Observed = Happening | { type: 'told' | 'cited'; ids: string[] };
export type Observation = Observed & { row: number; session: string; date: string };

export interface LiveSession {
  id: string;
  host: HostName;
  branch: string | null;
  started: string;
  seen: string;
  isEnded: boolean;
  /** When a handoff was last asked for, and whether it is still to be written. */
  handoff: { asked: string; isDue: boolean; isForced: boolean } | null;
  /** How far its transcript has been searched for a compaction, where the host has no event for that. */
  scanned: number;
}

/** What one context has been told: a session's since its last compaction, or a subagent's. */
export interface Told {
  keys: Set<string>;
  tokens: number;
}

/**
 * What hooks write. It is apart from the store, so that a hook never waits for a build, and only on the machine that has
 * the hooks. Each call is one short transaction.
 */
export interface Journal {
  session(id: string): LiveSession | null;
  /** Most recently seen first. */
  sessions(since: string): LiveSession[];
  /** Stores what `change` makes of the session, and those of the observations whose keys are new in it. */
  record(
    id: string,
    change: (stored: LiveSession | null) => LiveSession | null,
    observations?: [key: string, Observed][],
  ): void;
  observations(session: string, afterRow?: number): Observation[];
  /** The other sessions that have not ended, and edited this file since then. */
  editorsOf(path: string, except: string, since: string): LiveSession[];
  told(context: string): Told;
  /** False, having noted nothing, if another hook has told any of these meanwhile. */
  tell(context: string, keys: string[], tokens: number): boolean;
  /** The context has been compacted or cleared. */
  untell(context: string): void;
  /** How often each memory was delivered, or cited. */
  counts(type: 'told' | 'cited'): Map<string, number>;
  /** True for one caller, until `startRun` or for a few minutes. */
  claimRun(): boolean;
  startRun(): void;
  prune(before: string): void;
  /** Removes these sessions, and what was observed in them. */
  erase(sessions: string[]): void;
}

export const MINUTE_MS = 60_000;
export const DAY_MS = 24 * 60 * MINUTE_MS;
/** A session that was killed sends no last event, so one that has been silent this long is over. */
export const LIVE_MS = 30 * MINUTE_MS;

export function ago(milliseconds: number): string {
  return new Date(Date.now() - milliseconds).toISOString();
}
