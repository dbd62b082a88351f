/** A mark is the hash of two neighbouring words in a line of code. Marks survive reformatting, and most moves. */

const WORD = /\w+/g;
const COMMENT = /^\s*(?:\/\/|\/?\*|#(?![[!]|\s*(?:include|define|if|el)))/;
/** A change of style adds and removes these, and leaves the logic as it was. */
const FILLER = new Set([
  'const',
  'let',
  'var',
  'self',
  'this',
  'mut',
  'pub',
  'function',
  'fn',
  'def',
  'return',
  'if',
  'new',
  'ref',
  'final',
  'public',
  'private',
  'protected',
  'static',
]);
const LONGEST_LINE = 1000;

/** FNV-1a, blind to letter case and underscores. */
function hashOf(word: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < word.length; index++) {
    const code = word.charCodeAt(index);
    if (code !== 0x5f) hash = Math.imul(hash ^ (code | 0x20), 0x01000193);
  }
  return hash;
}

/** A pair can span a line break. */
export function marksOf(lines: string[]): Set<number> {
  const marks = new Set<number>();
  let previous: number | null = null;
  for (const line of lines) {
    if (line.length > LONGEST_LINE || COMMENT.test(line)) continue;
    for (const word of line.match(WORD) ?? []) {
      if (word.length <= 9 && FILLER.has(word)) continue;
      const hash = hashOf(word);
      // Thirty bits fit V8's small integers, which a Map handles much faster.
      if (previous !== null) marks.add((Math.imul(previous, 0x9e3779b1) ^ hash) >>> 2);
      previous = hash;
    }
  }
  return marks;
}
