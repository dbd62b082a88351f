/** What the steps of a build tell each other. It passes through a workflow's history, so it holds no content. */

import type { Scheduler } from './scheduling.ts';
import { grouped } from './text.ts';

/** Weakest first. `sessions` reads only those; `ingest` reads all and only indexes; `nightly` also derives, if anything is new and it is due. */
export const BUILD_MODES = ['sessions', 'ingest', 'nightly', 'build'] as const;
export type BuildMode = (typeof BUILD_MODES)[number];

export interface BuildRequest {
  project: string;
  /** Null builds what is checked out, and on a worker the default branch. */
  ref: string | null;
  full: boolean;
  mode: BuildMode;
}

/** One line of history to read: the default branch, or what an unmerged branch adds to it. */
export interface View {
  project: string;
  /** Null for the default branch. */
  branch: string | null;
  commit: string;
  /** For a branch, the commit of the default branch that it started from. */
  base: string | null;
  /** Commits whose history has been read before. */
  since: string[];
  /** Read again what is already stored. */
  reread: boolean;
  /** Look through all stored commits for those that have left the history. */
  sweep: boolean;
}

export interface BuildPlan {
  /** Null in a repository with no commits. */
  commit: string | null;
  views: View[];
  readsGitHub: boolean;
  readsSessions: boolean;
  wordsHandoffs: boolean;
  mayDerive: boolean;
  usesModel: boolean;
}

export interface Tally {
  commits: number;
  docs: number;
  pulls: number;
  issues: number;
  /** Transcripts that had something new. */
  sessions: number;
  /** Sources whose memories were derived. */
  examined: number;
  /** Sources that were not stored before. */
  sources: number;
  /** Decisions that were not stored before. */
  decisions: number;
  failed: number;
  modelCalls: number;
  /** Decisions and code terms of the model that the sources or the repository did not bear out. */
  dropped: number;
  /** Why the model's work stopped before its end. */
  halt?: { isFailure: boolean; reason: string };
}

const NOTHING: Readonly<Omit<Tally, 'halt'>> = {
  commits: 0,
  docs: 0,
  pulls: 0,
  issues: 0,
  sessions: 0,
  examined: 0,
  sources: 0,
  decisions: 0,
  failed: 0,
  modelCalls: 0,
  dropped: 0,
};

export function addTallies(...tallies: Partial<Tally>[]): Tally {
  const sum = { ...NOTHING };
  for (const key of Object.keys(sum) as (keyof typeof NOTHING)[])
    for (const tally of tallies) sum[key] += tally[key] ?? 0;
  const halt = tallies.find((tally) => tally.halt)?.halt;
  return halt ? { ...sum, halt } : sum;
}

export const STEP_LABELS = {
  commits: 'Reading commits',
  docs: 'Reading docs',
  pulls: 'Reading pull requests',
  issues: 'Reading issues',
  sessions: 'Reading sessions',
  handoffs: 'Wording handoffs',
  deduplicate: 'Finding decisions',
  index: 'Indexing',
  extract: 'Reading with the model',
  relate: 'Comparing decisions',
};
export type BatchedStep = keyof typeof STEP_LABELS;

/** The outcome of one batch of a step. */
export interface Batch {
  tally: Partial<Tally>;
  /** How far the step has come, which is also where its next batch starts. */
  done: number;
  /** The step is over once `done` reaches it. */
  total: number;
  /** How long to wait before the next batch. */
  pauseMs?: number;
  /** Something that the user should be told. */
  note?: string;
}

export interface Progress extends Omit<Batch, 'tally'> {
  step: BatchedStep;
}

export function progressText({ step, done, total, pauseMs }: Progress): string {
  const state = pauseMs
    ? `paused for ${Math.ceil(pauseMs / 1000)} s by a rate limit`
    : `${grouped(done)} of ${grouped(total)}`;
  return `${STEP_LABELS[step]}: ${state}`;
}

export interface BuildResult extends Tally {
  commit: string | null;
}

export interface BuildObserver {
  progress(progress: Progress): void;
  remark(text: string): void;
  /** Gets a model's answer as it is written. */
  answer?(text: string): void;
}

/** Runs workflows: in this process, or on Temporal. */
export interface Runner extends Scheduler {
  build(request: BuildRequest, observer: BuildObserver): Promise<BuildResult>;
  /** Returns once the build is under way, with what to look for: a process or a workflow. */
  start(request: BuildRequest): Promise<string>;
}
