import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { BrainError, messageOf } from '../../../../memory/errors.ts';

export interface Content {
  /** Null if there is no such file. */
  text: string | null;
  hasBom: boolean;
}

const BOM = '\uFEFF';

/** Where a write lands after all links, even if the last of them leads to nothing yet. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  if (dirname(path) === path) return path;
  const folder = realPath(dirname(path));
  const file = join(folder, basename(path));
  if (!lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  // Throws if the links form a loop.
  statSync(file, { throwIfNoEntry: false });
  return realPath(resolve(folder, readlinkSync(file)));
}

export function readContent(file: string): Content {
  if (!existsSync(file)) return { text: null, hasBom: false };
  const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  const hasBom = text.startsWith(BOM);
  return { text: hasBom ? text.slice(1) : text, hasBom };
}

/** Names the file in whatever goes wrong. */
export function withFile<Result>(file: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const kind = error instanceof BrainError ? error.kind : 'failure';
    throw new BrainError(kind, `Cannot use ${file}: ${messageOf(error)}. Fix that and try again.`);
  }
}

export function missingFolders(file: string): string[] {
  const folder = dirname(file);
  return existsSync(folder) || folder === file ? [] : [folder, ...missingFolders(folder)];
}

/** A rename would replace even a file that its owner made read-only. */
export function requireWritable(file: string): void {
  if (existsSync(file)) accessSync(file, constants.W_OK);
  accessSync(dirname(missingFolders(file).at(-1) ?? file), constants.W_OK);
}

/** Writes all beside their places before it moves any, so that a full disk changes none. */
export function writeFiles(contents: Map<string, Content>): void {
  const stagedName = (file: string): string => `${file}.${process.pid}.tmp`;
  try {
    for (const [file, { text, hasBom }] of contents) {
      if (text === null) continue;
      withFile(file, () => {
        mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
        writeFileSync(stagedName(file), hasBom ? BOM + text : text, { mode: 0o600, flush: true });
        if (existsSync(file)) chmodSync(stagedName(file), statSync(file).mode);
      });
    }
    for (const [file, { text }] of contents) {
      withFile(file, () => (text === null ? rmSync(file, { force: true }) : renameSync(stagedName(file), file)));
    }
  } finally {
    for (const file of contents.keys()) if (existsSync(stagedName(file))) rmSync(stagedName(file));
  }
}
