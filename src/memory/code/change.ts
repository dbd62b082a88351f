import { groupBy } from '../collections.ts';
import { isCode, LONGEST_LINE, lineHash, type Word, weightOf, weightOfWord, wordsOf } from './lines.ts';

export interface Hunk {
  /** Where the added lines start in the new file, or where the removed ones were. */
  line: number;
  removed: string[];
  added: string[];
}

export interface FileDiff {
  kind: 'added' | 'deleted' | 'changed';
  /** The same as `path` unless the file was renamed. */
  oldPath: string;
  path: string;
  hunks: Hunk[];
}

/** A line that a change adds or removes. */
export class DiffLine {
  readonly text: string;
  readonly hash: number;
  readonly file: FileDiff;
  readonly hunk: Hunk;
  /** Its position among the lines of its sign. */
  readonly index: number;
  #words: Word[] | null = null;
  #weight: number | null = null;

  constructor(text: string, file: FileDiff, hunk: Hunk, index: number) {
    this.text = text;
    this.hash = lineHash(text);
    this.file = file;
    this.hunk = hunk;
    this.index = index;
  }

  /** None for a comment. */
  get words(): Word[] {
    this.#words ??= isCode(this.text) ? wordsOf(this.text) : [];
    return this.#words;
  }

  get weight(): number {
    this.#weight ??= weightOf(this.words);
    return this.#weight;
  }
}

/** A word in more lines than this does not help to find one, and would make a large change take quadratic time. */
const MOST_HOLDERS = 60;

/** The lines of one sign. */
export class Side {
  readonly lines: DiffLine[] = [];
  #byHash: Map<number, DiffLine[]> | null = null;
  #byWord: Map<Word, DiffLine[]> | null = null;
  readonly #byHunk = new Map<Hunk, DiffLine[]>();

  constructor(files: FileDiff[], sign: 'added' | 'removed') {
    for (const file of files) {
      for (const hunk of file.hunks) {
        const start = this.lines.length;
        for (const text of hunk[sign])
          if (text.length > 2 && text.length <= LONGEST_LINE)
            this.lines.push(new DiffLine(text, file, hunk, this.lines.length));
        this.#byHunk.set(hunk, this.lines.slice(start));
      }
    }
  }

  withHash(hash: number): DiffLine[] {
    this.#byHash ??= groupBy(this.lines, (line) => [line.hash]);
    return this.#byHash.get(hash) ?? [];
  }

  withWord(word: Word): DiffLine[] {
    this.#byWord ??= groupBy(this.lines, (line) => line.words);
    return this.#byWord.get(word) ?? [];
  }

  /** The lines that may be another form of one of the other sign, each with how alike the two are, from 0 to 1. */
  alikeTo(other: DiffLine): [line: DiffLine, likeness: number][] {
    const shared = new Map<DiffLine, number>();
    const common: Word[] = [];
    for (const word of other.words) {
      const holders = this.withWord(word);
      if (holders.length > MOST_HOLDERS) common.push(word);
      else for (const line of holders) shared.set(line, (shared.get(line) ?? 0) + weightOfWord(word));
    }
    if (common.length > 0)
      for (const line of this.#byHunk.get(other.hunk)?.slice(0, MOST_HOLDERS) ?? [])
        shared.set(line, shared.get(line) ?? 0);
    const alike: [DiffLine, number][] = [];
    for (const [line, rare] of shared) {
      let weight = rare;
      for (const word of common) if (line.words.includes(word)) weight += weightOfWord(word);
      if (weight > 0) alike.push([line, (2 * weight) / (line.weight + other.weight)]);
    }
    return alike;
  }
}

/** A commit, or any other difference between two trees. */
export class Change {
  /** A commit's hash, or `UNCOMMITTED`. */
  readonly name: string;
  readonly message: string;
  readonly files: FileDiff[];
  readonly added: Side;
  readonly removed: Side;

  constructor(name: string, message: string, files: FileDiff[]) {
    this.name = name;
    this.message = message;
    this.files = files;
    this.added = new Side(files, 'added');
    this.removed = new Side(files, 'removed');
  }
}
