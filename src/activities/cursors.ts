import { shortHash } from '../memory/ids.ts';
import type { Settings } from '../memory/settings.ts';

/** Raise it when the same input would be read differently, and the next build reads everything again. */
const READING_VERSION = 1;

/** How far a view's history has been read. */
export interface HistoryCursor {
  /** The tip at the last build that finished. */
  commit: string | null;
  /** The tips of builds that began since, some of whose commits may be stored. */
  started: string[];
  date: string;
  /** Tells the clone that wrote the cursor from another, whose commits this one may simply lack. */
  clone: string;
  recipe: string;
  /** Changes when a shallow clone is deepened. */
  boundary: string;
}

/** The blob that each doc was last read from, by path. */
export type DocsCursor = Record<string, string>;

/** How far a repository's pull requests or issues have been read. */
export interface ThreadsCursor {
  place: string;
  /** Everything that was last updated before this is stored. */
  since: string;
  /** The pass that is under way: the numbers that wait to be read, and where the listing goes on. */
  pass: { pending: number[]; after: string | null; isListed: boolean; newest: string; total: number } | null;
  isResumed: boolean;
}

export function threadsKey(kind: 'pr' | 'issue'): string {
  return `threads:${kind}`;
}

export function historyKey(branch: string | null): string {
  return branch === null ? 'history' : `history:${branch}`;
}

export function docsKey(branch: string | null): string {
  return branch === null ? 'docs' : `docs:${branch}`;
}

export function recipeOf(settings: Settings): string {
  return shortHash(String(READING_VERSION), ...settings.ignore);
}
