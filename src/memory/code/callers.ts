import { sortBy } from '../collections.ts';
import { touchesOnlySupport } from '../extraction/change-kinds.ts';
import { type CodeSymbol, shortName } from './symbols.ts';

const MOST_CALLERS = 6;

export interface WordUse {
  path: string;
  line: number;
  text: string;
}

/** What a hook says of a symbol. It is made beforehand, as a hook has no parser. */
export interface SymbolCard {
  signature: string;
  /** As `path:line`. They are found by name, so some may call a namesake. */
  callers: string[];
  /** When the signature was read, and when the callers were. */
  date: string;
  called: string;
}

export function cardKey(path: string, symbol: string): string {
  return `card:${path}::${symbol}`;
}

/** Of the lines that hold a symbol's name, the few that most likely call it. */
export function likelyCallers(uses: WordUse[], file: string, { name, from, to }: CodeSymbol): string[] {
  const isUse = ({ path, line, text }: WordUse): boolean =>
    !(path === file && line >= from && line <= to) &&
    !/^\s*(?:\/\/|\/?\*|#|import\b|from\b|use\b|export \{)/.test(text);
  return sortBy(uses.filter(isUse), ({ path, text }) => [
    touchesOnlySupport([path]),
    !text.includes(`${shortName(name)}(`),
  ])
    .slice(0, MOST_CALLERS)
    .map(({ path, line }) => `${path}:${line}`);
}
