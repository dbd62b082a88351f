import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';

export interface FoundFile {
  file: string;
  size: number;
  /** In milliseconds since 1970. */
  modified: number;
}

const OUT_OF_REACH = new Set(['ENOENT', 'ENOTDIR', 'EISDIR', 'EACCES', 'EPERM', 'ELOOP', 'ENAMETOOLONG']);

/** Hosts delete their files at any time, and a folder may hold another user's. */
export async function ifPresent<Value>(attempt: Promise<Value>): Promise<Value | null> {
  try {
    return await attempt;
  } catch (error) {
    if (OUT_OF_REACH.has((error as NodeJS.ErrnoException).code ?? '')) return null;
    throw error;
  }
}

export async function readText(file: string): Promise<string> {
  return new TextDecoder().decode((await ifPresent(readFile(file))) ?? undefined);
}

/** Links to folders are not followed, since they can form a circle. */
export async function filesBelow(folder: string, name: RegExp): Promise<FoundFile[]> {
  const entries = (await ifPresent(readdir(folder, { withFileTypes: true }))) ?? [];
  const found = await Promise.all(
    entries.map(async (entry): Promise<FoundFile[]> => {
      const file = join(folder, entry.name);
      if (entry.isDirectory()) return filesBelow(file, name);
      const stats = name.test(entry.name) ? await ifPresent(stat(file)) : null;
      return stats?.isFile() ? [{ file, size: stats.size, modified: stats.mtimeMs }] : [];
    }),
  );
  return found.flat();
}
