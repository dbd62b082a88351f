import { sortBy, unique } from '../collections.ts';

/** A declaration in a file. Lines count from 1. */
export interface CodeSymbol {
  /** With its owner, such as `Invoice.send`. Overloads share it. */
  name: string;
  /** Where its name stands. */
  line: number;
  /** Its first line, with the comments above it, and its last. */
  from: number;
  to: number;
  isContainer?: boolean;
}

export function shortName(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

/** The innermost one. */
export function symbolAtLine(symbols: CodeSymbol[], line: number): CodeSymbol | undefined {
  return symbols.findLast(({ from, to }) => from <= line && line <= to);
}

/** The full names that a typed name fits: itself, or else those that end in it. */
export function namesFitting(symbols: CodeSymbol[], typed: string): string[] {
  const wanted = typed.replace(/::|#(?<=.#)/g, '.').replace(/\(.*/, '');
  const names = unique(symbols.map(({ name }) => name));
  return names.includes(wanted) ? [wanted] : names.filter((name) => name.endsWith(`.${wanted}`));
}

function letterPairs(text: string): Set<string> {
  const lower = ` ${text.toLowerCase().replaceAll('_', '')} `;
  return new Set(Array.from(lower.slice(1), (letter, index) => lower[index] + letter));
}

/** The few names that are spelled most like a mistyped one. */
export function nearNames(typed: string, names: string[], least: number): string[] {
  const wanted = letterPairs(typed);
  const likeness = (name: string): number => {
    const pairs = letterPairs(name);
    return (2 * [...pairs].filter((pair) => wanted.has(pair)).length) / (pairs.size + wanted.size);
  };
  const scored = unique(names).map((name) => ({
    name,
    score: Math.max(likeness(name), likeness(name.replace(/.*\//, '')), likeness(shortName(name))),
  }));
  return sortBy(
    scored.filter(({ score }) => score >= least),
    ({ name, score }) => [-score, name],
  )
    .slice(0, 3)
    .map(({ name }) => name);
}

/** The declaration up to its body, on one line. */
export function signatureOf(lines: string[], { line, to }: CodeSymbol): string {
  const head = lines.slice(line - 1, Math.min(to, line + 11)).map((each) => each.trim());
  const isOpen = (text: string): boolean => text.split('(').length > text.split(')').length;
  const last = head.findIndex((_, index) => !isOpen(head.slice(0, index + 1).join('')));
  return head
    .slice(0, Math.max(last, 0) + 1)
    .join(' ')
    .replace(/\s*(?:\{|:)$/, '')
    .replace(/(?<=\() |,? (?=\))/g, '');
}
