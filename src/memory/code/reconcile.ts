import type { TracedLine } from '../records.ts';
import { isCode, lineHash, type Word, weightOf, wordsOf } from './lines.ts';
import { WHOLE_FILE } from './trace.ts';

/** A line that a merge edited is found again if it has this share of its core. */
const LEAST_CORE = 0.7;

/** A file's lines by their hashes. */
export class HashedFile {
  readonly #lines: string[];
  readonly #numbers = new Map<number, number>([[WHOLE_FILE, 1]]);
  #words: Word[][] | null = null;

  constructor(text: string) {
    this.#lines = text.split('\n');
    for (const [index, line] of this.#lines.entries()) {
      const hash = lineHash(line);
      if (!this.#numbers.has(hash)) this.#numbers.set(hash, index + 1);
    }
  }

  /** Counts from 1. */
  lineOf(hash: number): number | undefined {
    return this.#numbers.get(hash);
  }

  /** The hash of the line that holds most of these words, if any holds enough. */
  closestTo(core: Word[]): number | undefined {
    this.#words ??= this.#lines.map((line) => (isCode(line) ? wordsOf(line) : []));
    let [closest, most]: [string | undefined, number] = [undefined, LEAST_CORE * weightOf(core)];
    for (const [index, words] of this.#words.entries()) {
      const held = weightOf(core.filter((word) => words.includes(word)));
      if (held > most) [closest, most] = [this.#lines[index], held];
    }
    return closest === undefined ? undefined : lineHash(closest);
  }
}

/** Whether a line's file has it where its trace says that it has, and lacks it where it says that it lacks it. */
export function isAsTraced({ hash, isRemoval, undone }: TracedLine, file: HashedFile | null): boolean {
  return (file?.lineOf(hash) !== undefined) === (Boolean(isRemoval) === Boolean(undone));
}

/**
 * Corrects a line by the file as it is, null if that is gone. Diffs alone can mislead: merges are not replayed, and a
 * file may hold a line twice. Null for a removed line that the file has anyway, which tells nothing.
 */
export function reconciled(traced: TracedLine, file: HashedFile | null): TracedLine | null {
  if (isAsTraced(traced, file)) return traced;
  const { undone, ...line } = traced;
  if (undone) return line;
  if (line.isRemoval) return null;
  const hash = file?.closestTo(line.core);
  return hash === undefined ? { ...line, undone: { by: null, how: 'removed' } } : { ...line, hash };
}
