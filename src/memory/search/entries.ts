import type { IndexEntry } from '../ports.ts';
import type { Memory, Source } from '../records.ts';
import { termsOf } from './tokenize.ts';

/** Raise it when entries change for the same records, and the next build renews the index. */
export const INDEX_VERSION = 1;

const INDEXED_PATHS = 12;
/** What states a decision and its reason answers more questions than what only shares their words. */
const DECISION_WEIGHT = 1.5;

export function sourceEntry(source: Source): IndexEntry {
  const text = source.text.startsWith(source.title) ? source.text.slice(source.title.length) : source.text;
  return {
    id: source.id,
    title: termsOf(source.title),
    body: termsOf(text),
    code: termsOf([...source.paths.slice(0, INDEXED_PATHS), ...source.codeTerms].join(' ')),
    weight: (source.finding && !source.finding.isDoubted) || source.role === 'record' ? DECISION_WEIGHT : 1,
  };
}

export function memoryEntry(memory: Memory): IndexEntry {
  const { title, text, reason, rejected, tags, anchors, codeTerms } = memory;
  const prose = [
    text.replace(title, ''),
    ...[reason ?? '', ...rejected].filter((part) => !text.includes(part)),
    ...tags,
  ];
  return {
    id: memory.id,
    title: termsOf(title),
    body: termsOf(prose.join(' ')),
    code: termsOf([...anchors.flatMap(({ path, symbol }) => [path, symbol ?? '']), ...codeTerms].join(' ')),
    weight: tags.includes('doubted') ? 1 : DECISION_WEIGHT,
  };
}
