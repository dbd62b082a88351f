import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gitLines } from '../adapters/git/run.ts';
import { namesFitting, nearNames, symbolAtLine } from '../memory/code/symbols.ts';
import { unique } from '../memory/collections.ts';
import { BrainError } from '../memory/errors.ts';
import { enclosing } from '../memory/links.ts';
import { isGlob } from '../memory/paths/globs.ts';
import type { Place } from '../memory/records.ts';
import { parseAnchor } from './anchors.ts';
import { readersCode } from './reading/code.ts';
import type { Brain } from './session.ts';

export interface ResolvedPlace extends Place {
  /** Why it names nothing in the reader's code, with the names that may have been meant. */
  problem: { message: string; isLikelyTypo: boolean } | null;
}

function problemOf(message: string, near: string[], isLikelyTypo: boolean): ResolvedPlace['problem'] {
  return { message: near.length > 0 ? `${message} Did you mean ${near.join(', or ')}?` : message, isLikelyTypo };
}

/** Reads `PATH`, `PATH:LINE` or `PATH::SYMBOL`, and gives a symbol its full name. */
export async function resolvePlace(brain: Brain, directory: string, typed: string): Promise<ResolvedPlace> {
  const { path, symbol } = parseAnchor(brain, directory, typed);
  const { repository, store } = brain;
  const asTyped: ResolvedPlace = { path, symbol, problem: null };
  if (!repository || isGlob(path)) return asTyped;
  if (!repository.bare && !existsSync(join(repository.directory, path))) {
    const near = nearNames(path, unique((await gitLines(repository.directory, ['ls-files'])).flatMap(enclosing)), 0.75);
    return { ...asTyped, problem: problemOf(`${path} does not exist.`, near, near.length > 0) };
  }
  const line = Number(/:(\d+)$/.exec(typed)?.[1]);
  const file = symbol || line ? await (await readersCode(repository, store)).parse(path) : null;
  if (!file) return asTyped;
  if (!symbol) return { ...asTyped, symbol: symbolAtLine(file.symbols, line)?.name ?? null };

  const [name, ...others] = namesFitting(file.symbols, symbol);
  if (others.length > 0)
    throw new BrainError(
      'usage',
      `${typed} fits several symbols: ${[name, ...others].slice(0, 8).join(', ')}. Give its full name.`,
    );
  const near = name
    ? []
    : nearNames(
        symbol,
        file.symbols.map((each) => each.name),
        0.4,
      );
  return name
    ? { ...asTyped, symbol: name }
    : { ...asTyped, problem: problemOf(`${path} has no symbol ${symbol}.`, near, near.length > 0) };
}
