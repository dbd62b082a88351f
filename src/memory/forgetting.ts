import { splitSentences } from './extraction/sentences.ts';
import { wordingHash } from './ids.ts';
import type { Source, Tombstone } from './records.ts';
import { isWordingName, withoutPart } from './sources/names.ts';
import { withoutContent } from './sources/withdrawal.ts';
import { collapseWhitespace } from './text.ts';

/** A shorter sentence, such as "See below.", may stand in any number of unrelated passages. */
const SHORTEST_FORGOTTEN_SENTENCE = 16;

export const tombstoneKey = {
  id: (id: string): string => `id:${id}`,
  source: (ref: string): string => `source:${ref}`,
  apart: (ref: string): string => `apart:${ref}`,
  quote: (text: string): string => `quote:${wordingHash(text)}`,
  remembered: (text: string): string => `quote:${wordingHash(`remembered: ${text}`)}`,
};

/** The keys that keep a source out, also when it returns under another reference after a rebase or a rename. */
export function wholeSourceKeys(source: Source): string[] {
  return [tombstoneKey.source(source.ref), ...source.names.filter(isWordingName).map(tombstoneKey.quote)];
}

/** The sentences of a guide's section that its finding was made from. The rest of the section may stay. */
export function findingSentences({ text, finding, reading }: Source): string[] {
  if (!finding) return [];
  const quotes = [...finding.evidence, ...(reading?.ruleFinding?.evidence ?? [])].map(({ quote }) => quote);
  const stated = collapseWhitespace([finding.title, finding.text, ...quotes].join(' '));
  const isUsed = (sentence: string): boolean =>
    stated.includes(sentence) ||
    [finding.title, ...quotes].some((part) => sentence.includes(collapseWhitespace(part).slice(0, 60)));
  return [
    ...quotes.flatMap(splitSentences),
    ...splitSentences(text).filter((each) => isUsed(collapseWhitespace(each))),
  ].filter((sentence) => sentence.length >= SHORTEST_FORGOTTEN_SENTENCE);
}

/** A forgotten source keeps its place among the others, so that what it reverted stays reverted. */
export function forgottenSource({ reading: _reading, ...source }: Source): Source {
  return { ...withoutContent(source, 'forgotten'), finding: null, author: null };
}

/** Everything that a project has forgotten. */
export class Forgotten {
  readonly #keys: Set<string>;

  constructor(tombstones: Pick<Tombstone, 'key'>[]) {
    this.#keys = new Set(tombstones.map(({ key }) => key));
  }

  has(key: string): boolean {
    return this.#keys.has(key);
  }

  covers(source: Source): boolean {
    if (this.#keys.size === 0) return false;
    return [...wholeSourceKeys(source), tombstoneKey.source(withoutPart(source.ref))].some((key) => this.has(key));
  }

  cutSentences(text: string): string {
    if (this.#keys.size === 0) return text;
    return splitSentences(text)
      .filter((sentence) => this.has(tombstoneKey.quote(sentence)))
      .reduce((rest, sentence) => rest.replace(sentence, '[forgotten]'), text);
  }
}
