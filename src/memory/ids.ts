import { hash } from 'node:crypto';
import type { Anchor } from './records.ts';
import { collapseWhitespace } from './text.ts';

/** 48 bits: two of 100,000 records collide in about one project in 50,000. */
const ID_LENGTH = 12;

export function shortHash(...parts: string[]): string {
  return hash('sha256', parts.join('\0')).slice(0, ID_LENGTH);
}

export function sourceId(ref: string): string {
  return shortHash('source', ref);
}

export function commitId(sha: string): string {
  return sourceId(`commit:${sha}`);
}

export function extractedId(ref: string): string {
  return shortHash('memory', ref);
}

export function rememberedId(text: string, anchors: Anchor[], revives: string | null): string {
  const places = anchors.map((anchor) => `${anchor.path}::${anchor.symbol ?? ''}`).sort();
  return shortHash('remembered', collapseWhitespace(text), places.join('\n'), revives ?? '');
}

/** Ignores only case and line wrapping: a changed word, number or sign gives another hash. */
export function wordingHash(text: string): string {
  return shortHash('wording', collapseWhitespace(text).toLowerCase());
}

/** The same for the same error, whatever its numbers. */
export function errorSignature(error: string): string {
  return wordingHash(error.replace(/\d+/g, '0'));
}
