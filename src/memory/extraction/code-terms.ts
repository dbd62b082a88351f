const MOST_TERMS = 12;
const LONGEST_TERM = 100;

const CANDIDATE = /https?:\/\/\S+|`([^`\n]{1,100})`|[\w$@./:-]+(?:\(\))?/g;
const CODE_SHAPES = [
  /^--[a-z][\w-]+$/,
  /^[\w$.:]+\(\)$/,
  /^[\w$.:/-]*?[A-Za-z\d](?:_|::)[A-Za-z\d]/,
  /^[\w$.]*?[a-z]{2}[A-Z][A-Za-z]/,
  /^[A-Za-z_$][\w$-]+(?:\.[A-Za-z_$][\w$]*)+$/,
  /^\.[a-z][\w.-]{2,}$/,
  /^(?:[\w.@-]+\/)+[\w.-]*\.[a-z]\w*$/,
  /^(?:@|\.\.?\/|\/(?=\w+\/)|(?:src|lib|bin|cmd|pkg|docs?|tests?|scripts|internal|packages)\/)[\w.-]+(?<!^@[\w.-]+)(?:\/[\w.-]*)*$|^@[\w-]+\/[\w.-]+$/,
];
const LOOKS_LIKE_CODE = new RegExp(CODE_SHAPES.map(({ source }) => source).join('|'));
/** Addresses, and names of products that are spelled like identifiers. */
const ORDINARY =
  /\w@\w|\.(?:com|org|net|io|dev|uk)(?:\/|$)|^(?:git(?:hub|lab)|(?:java|type)script|(?:mac|watch|tv)os|(?:free|net|open)bsd|open(?:ssl|ssh|api)|postgresql|mongodb|graphql|powershell|youtube|node\.?js)$/i;

function termOf(candidate: string, backticked: string | undefined): string | null {
  if (backticked !== undefined) {
    const name = backticked.replace(/^[~!]/, '').replace(/(?<=\w)[(=].*/, '');
    return /^\S{2,}$/.test(name) && /[A-Za-z]/.test(name) && !name.includes('://') ? name : null;
  }
  if (candidate.length > LONGEST_TERM || /^[A-Za-z]?[a-z]*[.:]?$|^https?:/.test(candidate)) return null;
  const word = candidate.replace(/[.:]+$/, '');
  return LOOKS_LIKE_CODE.test(word) && !ORDINARY.test(word) ? word.replace('()', '') : null;
}

/** The identifiers, paths, flags and backticked names that a text mentions, in order. */
export function namedCodeTerms(text: string): string[] {
  const terms = new Set<string>();
  for (const [candidate, backticked] of text.matchAll(CANDIDATE)) {
    const term = termOf(candidate, backticked);
    if (term && terms.add(term).size === MOST_TERMS) break;
  }
  return [...terms];
}
