import { setImmediate } from 'node:timers/promises';
import { languageOf } from '../../adapters/symbols/languages.ts';
import type { ParsedFile } from '../../memory/code/follow.ts';
import type { Code } from '../../memory/code/port.ts';
import type { CodeSymbol } from '../../memory/code/symbols.ts';
import { shortHash } from '../../memory/ids.ts';
import type { Store } from '../../memory/ports.ts';

/** A file's symbols, and a hash of the content that had them. It holds names and line numbers, and no code. */
interface Cached {
  content: string;
  symbols: CodeSymbol[];
}

export function symbolsKey(path: string): string {
  return `symbols:${path}`;
}

/** Parses the files of some code, unless the store knows their symbols. */
export class SymbolReader {
  readonly code: Code;
  /** What it had to parse, as state for the store. */
  readonly learned: Record<string, Cached> = {};
  readonly #store: Pick<Store, 'states'>;
  readonly #files = new Map<string, ParsedFile | null>();

  constructor(code: Code, store: Pick<Store, 'states'>) {
    this.code = code;
    this.#store = store;
  }

  /** Leaves out what is no file in a language that has symbols. */
  async parseAll(paths: Iterable<string>): Promise<ParsedFile[]> {
    const wanted = [...new Set(paths)].filter(languageOf);
    const unread = wanted.filter((path) => !this.#files.has(path));
    const cache =
      unread.length > 0 ? await this.#store.states<Cached>(unread.map(symbolsKey)) : new Map<string, Cached>();
    for await (const [path, text] of this.code.texts(unread)) {
      const lines = text.split(/\r?\n/);
      const [key, content] = [symbolsKey(path), shortHash(lines.join('\n'))];
      let symbols = cache.get(key)?.content === content ? cache.get(key)?.symbols : undefined;
      if (!symbols) {
        symbols = await (await import('../../adapters/symbols/parse.ts')).parseSymbols(path, text);
        this.learned[key] = { content, symbols };
        // Parsing holds the thread, and a worker must go on sending heartbeats.
        await setImmediate();
      }
      this.#files.set(path, { path, lines, symbols });
    }
    for (const path of unread) if (!this.#files.has(path)) this.#files.set(path, null);
    return wanted.flatMap((path) => this.#files.get(path) ?? []);
  }

  async parse(path: string): Promise<ParsedFile | null> {
    return (await this.parseAll([path]))[0] ?? null;
  }
}
