import { stemmer } from 'stemmer';
import { STOP_WORDS } from './stop-words.ts';

/** Scripts that put no spaces between words, or join particles to them. They are indexed as pairs of characters. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
/** Made at its first use, as that takes a hook's spare milliseconds. */
let unspacedRuns: RegExp | undefined;

const WORDS = /[\p{L}\p{N}][\p{L}\p{N}\p{M}_]*(?:\+\+|#)?/gu;
/** The same for plain text, where it is several times faster. */
const ASCII_WORDS = /[a-zA-Z0-9]\w*(?:\+\+|#)?/g;
const BEYOND_ASCII = /[^\t\n -~]/;
const IDENTIFIER_PARTS = /_+|(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const LANGUAGE_NAME = /^([a-z])(\+\+|#)$/i;

const LONGEST_TERM = 48;
const CACHED_WORDS = 100_000;
const cache = new Map<string, string>();

function stem(word: string): string {
  const lower = word.toLowerCase();
  if (!BEYOND_ASCII.test(lower)) return /\d/.test(lower) ? lower : stemmer(lower);
  const plain = lower
    .normalize('NFD')
    .replace(/(?<=\p{sc=Latin})\p{M}+/gu, '')
    .normalize('NFC');
  if (!BEYOND_ASCII.test(plain)) return stem(plain);
  // Russian and its neighbours inflect nearly every word at its end.
  return plain.replace(
    /(?<=\p{sc=Cyrillic}{3})(?:[ая]ми|[оеиы]м[иу]?|[ое]го|[ая][хм]|[ое]в|[аеёиоуыэюяйь]{1,2})$/u,
    '',
  );
}

function characterPairs(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((next, index) => characters[index] + next);
}

/** An identifier gives its parts and also itself, so that both "retry limit" and `retryLimit` find it. */
function identifierTerms(word: string): string[] {
  const parts = /^[A-Z]?[a-z\d]+$/.test(word) ? [word] : word.split(IDENTIFIER_PARTS).filter(Boolean);
  const terms = parts.filter((part) => !STOP_WORDS.has(part.toLowerCase())).map(stem);
  return parts.length > 1 ? [stem(parts.join('')), ...terms] : terms;
}

function wordTerms(word: string): string[] {
  const language = LANGUAGE_NAME.exec(word);
  if (language) return [`${language[1]}${language[2] === '#' ? 'sharp' : 'pp'}`.toLowerCase()];
  const bare = word.replace(/\+\+$|#$/, '');
  if (!BEYOND_ASCII.test(bare)) return identifierTerms(bare);
  unspacedRuns ??= new RegExp(`([${UNSPACED}]+)`, 'u');
  // Splitting on a captured group puts the unspaced runs at the odd positions.
  return bare.split(unspacedRuns).flatMap((run, index) => (index % 2 ? characterPairs(run) : identifierTerms(run)));
}

function wordsOf(text: string): string[] {
  return (BEYOND_ASCII.test(text) ? text.normalize('NFKC').match(WORDS) : text.match(ASCII_WORDS)) ?? [];
}

/** The search terms of a text, joined by single spaces. Both search engines index exactly these. */
export function termsOf(text: string): string {
  const found: string[] = [];
  for (const word of wordsOf(text)) {
    let terms = cache.get(word);
    if (terms === undefined) {
      terms = wordTerms(word)
        .filter((term) => term.length <= LONGEST_TERM)
        .join(' ');
      if (cache.size >= CACHED_WORDS) cache.clear();
      // A matched word is a view that would keep its whole text alive, so the cache holds a copy.
      if (word.length <= LONGEST_TERM) cache.set(structuredClone(word), terms);
    }
    if (terms) found.push(terms);
  }
  return found.join(' ');
}

export function tokenize(text: string): string[] {
  return termsOf(text).split(' ').filter(Boolean);
}
