import { CommitCode } from '../../adapters/git/commit-code.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import { symbolFollower } from '../../memory/code/follow.ts';
import { type Code, textAt } from '../../memory/code/port.ts';
import { namesFitting, shortName } from '../../memory/code/symbols.ts';
import { groupBy } from '../../memory/collections.ts';
import { hasWord } from '../../memory/conditions/matching.ts';
import { isGlob } from '../../memory/paths/globs.ts';
import type { Store } from '../../memory/ports.ts';
import type { Place } from '../../memory/records.ts';
import { SymbolReader } from './symbol-reader.ts';

/** The lines of a file or symbol and the number of the first, or null if there is no such thing. */
export async function linesAt(
  reader: SymbolReader,
  { path, symbol }: Place,
): Promise<{ lines: string[]; from: number } | null> {
  const file = symbol ? await reader.parse(path) : null;
  if (file && symbol) {
    const names = namesFitting(file.symbols, symbol);
    const declared = file.symbols.filter(({ name }) => names.includes(name));
    const [from, to] = [declared[0]?.from, declared.at(-1)?.to];
    return from ? { lines: file.lines.slice(from - 1, to), from } : null;
  }
  const text = await textAt(reader.code, path);
  return text === null || (symbol && !hasWord(text, shortName(symbol)))
    ? null
    : { lines: text.split(/\r?\n/), from: 1 };
}

/** A glob always is: it says where a rule would apply. */
export async function isThere(reader: SymbolReader, place: Place): Promise<boolean> {
  if (place.symbol) return (await linesAt(reader, place)) !== null;
  return isGlob(place.path) || reader.code.has(place.path);
}

/** A folder has moved if it is gone and most of its files went to one other. */
async function movedFolder(folder: string, code: Code, renames: Map<string, string>): Promise<string | undefined> {
  const targets = [...renames].flatMap(([old, next]) =>
    old.startsWith(`${folder}/`) && next.endsWith(old.slice(folder.length))
      ? [next.slice(0, folder.length - old.length)]
      : [],
  );
  if (targets.length === 0 || (await code.has(folder))) return undefined;
  return [...groupBy(targets, (target) => [target])].find(([, same]) => same.length > targets.length / 2)?.[0];
}

export interface Follower {
  /** One that cannot be found keeps its name. */
  follow(place: Place): Promise<Place>;
  wasThere(place: Place): Promise<boolean>;
}

/** Follows places from a commit to the reader's code. */
export function followerFrom(repository: Repository, store: Store, base: string, reader: SymbolReader): Follower {
  const earlier = new SymbolReader(new CommitCode(repository, base), store);
  let changes: ReturnType<Code['changesFrom']> | undefined;
  let symbols: Promise<ReturnType<typeof symbolFollower>> | undefined;
  return {
    wasThere: (place) => isThere(earlier, place),

    async follow(place) {
      if (await isThere(reader, place)) return place;
      changes ??= reader.code.changesFrom(base);
      const { paths, renames } = await changes;
      const file = place.symbol && paths.has(place.path) ? await earlier.parse(place.path) : null;
      const old = file?.symbols.find(({ name }) => name === place.symbol);
      if (old)
        symbols ??= (async () =>
          symbolFollower(await earlier.parseAll(paths), await reader.parseAll(paths), renames))();
      const next = old && (await symbols)?.({ path: place.path, symbol: old });
      if (next) return { path: next.path, symbol: next.symbol.name };
      return {
        ...place,
        path: renames.get(place.path) ?? (await movedFolder(place.path, reader.code, renames)) ?? place.path,
      };
    },
  };
}
