import { splitSentences } from '../extraction/sentences.ts';
import { collapseWhitespace, truncate } from '../text.ts';
import { tokenize } from './tokenize.ts';

const SEARCHED_LENGTH = 8000;

/** The text from the sentence that holds most of the query's terms. */
export function excerptFor(text: string, terms: string[], limit: number): string {
  const head = text.slice(0, SEARCHED_LENGTH);
  let best = { matches: 0, start: 0 };
  for (const sentence of splitSentences(head)) {
    const held = new Set(tokenize(sentence));
    const matches = terms.filter((term) => held.has(term)).length;
    if (matches > best.matches) best = { matches, start: head.indexOf(sentence) };
  }
  return truncate(collapseWhitespace(text.slice(best.start, best.start + SEARCHED_LENGTH)), limit);
}
