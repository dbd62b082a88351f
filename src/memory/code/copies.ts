import type { Change } from './change.ts';

/** A shorter line stands in many places by chance. */
export const SHORTEST_COPY = 24;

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
      const holder = text.trim().length >= SHORTEST_COPY && this.#files.get(file.path);
      if (!holder) continue;
      const holders = this.#holders.get(hash);
      if (!holders) this.#holders.set(hash, [holder]);
      else if (holders.length < 8) holders.push(holder);
    }
  }

  /** A line that stands in several places is an idiom, and no copy. */
  of(hash: number): string | undefined {
    const holders = this.#holders.get(hash);
    return holders?.length === 1 ? holders[0]?.path : undefined;
  }
}
