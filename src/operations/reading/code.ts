import { hash } from 'node:crypto';
import { lstatSync, readFileSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { LARGEST_CODE_BYTES, SYMBOL_CACHE, type SymbolCache, symbolsOfText } from '../../activities/anchoring/tree.ts';
import { findWord } from '../../adapters/git/changes.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import { GitError, git } from '../../adapters/git/run.ts';
import { LANGUAGES, languageOf } from '../../adapters/symbols/languages.ts';
import type { ParsedFile } from '../../memory/code/follow.ts';
import { namesFitting, shortName } from '../../memory/code/symbols.ts';
import { unique } from '../../memory/collections.ts';
import type { Store } from '../../memory/ports.ts';
import type { Place } from '../../memory/records.ts';

/** A word in more files than this is not worth parsing them all for. */
const MOST_FILES_PARSED = 20;

async function textOf({ directory, bare }: Repository, path: string): Promise<string | null> {
  if (bare)
    return git(directory, ['cat-file', 'blob', `HEAD:${path}`]).catch((error) =>
      error instanceof GitError ? null : Promise.reject(error),
    );
  const file = join(directory, path);
  const stats = lstatSync(file, { throwIfNoEntry: false });
  // A link in the repository must not lead to a file outside it.
  const isReadable =
    stats?.isFile() && stats.size <= LARGEST_CODE_BYTES && realpathSync(file).startsWith(directory + sep);
  return isReadable ? readFileSync(file, 'utf8') : null;
}

/** The reader's own code: the working tree, or HEAD where there is none. */
export class CodeReader {
  readonly #repository: Repository;
  readonly #store: Store;
  #cache: SymbolCache | null = null;

  constructor(repository: Repository, store: Store) {
    this.#repository = repository;
    this.#store = store;
  }

  /** Null unless it is a file in a language that has symbols. */
  async parse(path: string): Promise<ParsedFile | null> {
    const text = languageOf(path) ? await textOf(this.#repository, path) : null;
    if (text === null) return null;
    this.#cache ??= (await this.#store.state<SymbolCache>(SYMBOL_CACHE)) ?? {};
    const blob = hash('sha1', `blob ${Buffer.byteLength(text)}\0${text}`);
    this.#cache[blob] ??= await symbolsOfText(path, text);
    return { path, lines: text.split(/\r?\n/), symbols: this.#cache[blob] };
  }

  /** The one symbol of this name in the repository, if there is only one. */
  async uniqueSymbol(name: string): Promise<Place | null> {
    const uses = await findWord(
      this.#repository,
      shortName(name.replaceAll('::', '.')),
      LANGUAGES.flatMap(({ extensions }) => extensions),
    );
    const paths = unique(uses.map(({ path }) => path));
    const places: Place[] = [];
    for (const path of paths.length <= MOST_FILES_PARSED ? paths : []) {
      places.push(...namesFitting((await this.parse(path))?.symbols ?? [], name).map((symbol) => ({ path, symbol })));
    }
    return places.length === 1 ? (places[0] ?? null) : null;
  }
}
