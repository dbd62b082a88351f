import type { FileDiff } from './change.ts';

export const LARGEST_CODE_BYTES = 1024 * 1024;

export interface DiffFilter {
  /** Whether the path is named at all. */
  lists(path: string): boolean;
  /** Whether its changed lines are read. */
  reads(path: string): boolean;
  /** The caller reads the whole diff, and needs no sample. */
  isWhole?: boolean;
}

export interface TreeChanges {
  /** Under their old and their new names. */
  paths: Set<string>;
  renames: Map<string, string>;
}

/** The files of one commit, or of the working tree. */
export interface Code {
  /** Null for the working tree. */
  commit: string | null;
  paths(): Promise<string[]>;
  /** Whether it has this file or folder. */
  has(path: string): Promise<boolean>;
  /** Leaves out what is absent, binary or too large. */
  texts(paths: Iterable<string>): AsyncGenerator<[path: string, text: string]>;
  changesFrom(base: string): Promise<TreeChanges>;
  diffFrom(base: string, filter: DiffFilter): Promise<FileDiff[]>;
}

export async function textAt(code: Code, path: string): Promise<string | null> {
  for await (const [, text] of code.texts([path])) return text;
  return null;
}
