import { listFiles, readBlobs } from '../../adapters/git/files.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import { languageOf } from '../../adapters/symbols/languages.ts';
import type { ParsedFile } from '../../memory/code/follow.ts';
import type { CodeSymbol } from '../../memory/code/symbols.ts';
import type { PathFilter } from '../../memory/paths/path-filter.ts';

export const SYMBOL_CACHE = 'symbols';
export const LARGEST_CODE_BYTES = 1024 * 1024;
const FILES_AT_ONCE = 500;

/** The symbols of the files that were parsed, by blob. It holds names and line numbers, and no code. */
export type SymbolCache = Record<string, CodeSymbol[]>;

export async function symbolsOfText(path: string, text: string): Promise<CodeSymbol[]> {
  return languageOf(path) ? (await import('../../adapters/symbols/parse.ts')).parseSymbols(path, text) : [];
}

/** The files of one commit that may be read. */
export class Tree {
  readonly blobs: Map<string, string>;
  readonly #repository: Repository;
  readonly #commit: string;

  private constructor(repository: Repository, commit: string, blobs: Map<string, string>) {
    this.#repository = repository;
    this.#commit = commit;
    this.blobs = blobs;
  }

  static async at(repository: Repository, commit: string, verdictOn: PathFilter): Promise<Tree> {
    const files = (await listFiles(repository, commit)).filter(({ path }) => verdictOn(path) === 'read');
    return new Tree(repository, commit, new Map(files.map(({ path, blob }) => [path, blob])));
  }

  /** Leaves out what is absent, binary or too large. */
  async *texts(paths: Iterable<string>): AsyncGenerator<[path: string, text: string]> {
    const present = [...paths].filter((path) => this.blobs.has(path));
    for (let start = 0; start < present.length; start += FILES_AT_ONCE) {
      const some = present.slice(start, start + FILES_AT_ONCE);
      const contents = await readBlobs(
        this.#repository,
        this.#commit,
        some.flatMap((path) => this.blobs.get(path) ?? []),
        LARGEST_CODE_BYTES,
      );
      for (const path of some) {
        const content = contents.get(this.blobs.get(path) ?? '');
        if (content && 'text' in content) yield [path, content.text];
      }
    }
  }

  /** Adds to the cache what it has to parse. */
  async *parsed(paths: Iterable<string>, cache: SymbolCache): AsyncGenerator<ParsedFile> {
    for await (const [path, text] of this.texts([...paths].filter(languageOf))) {
      const blob = this.blobs.get(path) ?? '';
      cache[blob] ??= await symbolsOfText(path, text);
      yield { path, lines: text.split('\n'), symbols: cache[blob] };
    }
  }

  async parsedFiles(paths: Iterable<string>, cache: SymbolCache): Promise<ParsedFile[]> {
    const files: ParsedFile[] = [];
    for await (const file of this.parsed(paths, cache)) files.push(file);
    return files;
  }
}
