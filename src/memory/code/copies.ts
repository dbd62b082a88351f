import { fileName } from '../documents/doc-paths.ts';
import type { Change, DiffLine } from './change.ts';

/** Shorter lines stand in many places by chance, so they count only in a file of the same name, or not at all. */
const SHORTEST = { anywhere: 24, inNamesake: 10 };
const MOST_HOLDERS = 8;

export function mayBeCopied(text: string): boolean {
  return text.trim().length >= SHORTEST.inNamesake;
}

/** Which of the files that hold a line has it as a copy from `original`. In several places it is only an idiom. */
export function copyAmong(holders: string[], original: string, text: string): string | undefined {
  const name = fileName(original);
  const namesakes = holders.filter((path) => path !== original && `/${path}`.endsWith(`/${name}`));
  const [only, ...others] = new Set(
    namesakes.length > 0 || text.trim().length < SHORTEST.anywhere ? namesakes : holders,
  );
  return others.length === 0 ? only : undefined;
}

interface File {
  path: string;
}

/** Where the lines that a run of changes added still stand. Code is often copied first, and its original deleted later. */
export class Copies {
  readonly #files = new Map<string, File>();
  readonly #holders = new Map<number, File[]>();

  note({ files, added, removed }: Change): void {
    for (const { oldPath, path } of files) {
      const file = this.#files.get(oldPath) ?? { path };
      file.path = path;
      this.#files.delete(oldPath);
      this.#files.set(path, file);
    }
    for (const { hash, file } of removed.lines) {
      const holders = this.#holders.get(hash);
      const index = holders?.findIndex(({ path }) => path === file.path) ?? -1;
      if (index >= 0) holders?.splice(index, 1);
      if (holders?.length === 0) this.#holders.delete(hash);
    }
    for (const { hash, text, file } of added.lines) {
      const holder = mayBeCopied(text) && this.#files.get(file.path);
      if (!holder) continue;
      const holders = this.#holders.get(hash);
      if (!holders) this.#holders.set(hash, [holder]);
      else if (holders.length < MOST_HOLDERS) holders.push(holder);
    }
  }

  of({ hash, text, file }: DiffLine): string | undefined {
    return copyAmong(this.#holders.get(hash)?.map(({ path }) => path) ?? [], file.oldPath, text);
  }
}
