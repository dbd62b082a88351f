/** What the steps of a build tell each other. It passes through a workflow's history, so it holds no content. */

export interface BuildRequest {
  project: string;
  /** Null builds what is checked out. */
  ref: string | null;
  full: boolean;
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
}

export interface Tally {
  commits: number;
  docs: number;
  /** Sources that were not stored before. */
  sources: number;
  /** Decisions that were not stored before. */
  decisions: number;
  failed: number;
}

export const NOTHING: Readonly<Tally> = { commits: 0, docs: 0, sources: 0, decisions: 0, failed: 0 };

export function addTallies(...tallies: Partial<Tally>[]): Tally {
  const sum = { ...NOTHING };
  for (const key of Object.keys(sum) as (keyof Tally)[]) for (const tally of tallies) sum[key] += tally[key] ?? 0;
  return sum;
}

export const BATCHED_STEPS = ['commits', 'docs', 'deduplicate', 'index'] as const;
export type BatchedStep = (typeof BATCHED_STEPS)[number];

/** The outcome of one batch of a step. */
export interface Batch {
  tally: Partial<Tally>;
  /** How far the step has come, which is also where its next batch starts. */
  done: number;
  /** The step is over once `done` reaches it. */
  total: number;
}

export interface Progress {
  step: BatchedStep;
  done: number;
  total: number;
}

export interface BuildResult extends Tally {
  commit: string | null;
}

export interface BuildObserver {
  progress(progress: Progress): void;
  remark(text: string): void;
}

/** Runs workflows: in this process, or on Temporal. */
export interface Runner {
  build(request: BuildRequest, observer: BuildObserver): Promise<BuildResult>;
}
