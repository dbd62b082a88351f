/** The redaction knows these only by their opening marks. An unclosed one runs to the end. */
const GUARDED = [
  /<private>.*?(?:<\/private>|$)/gis,
  /-----BEGIN [A-Z\d ]{1,60}-----.*?(?:-----END [A-Z\d ]{1,60}-----|$)/gs,
];

/** Chinese and Japanese have no spaces. */
const BETWEEN_WORDS = /[\s。、，]/;

/** Whether each position of the range, ends included, lies inside a guarded span. */
function guardedIn(text: string, from: number, to: number): (position: number) => boolean {
  const inside = new Uint8Array(to - from + 1);
  for (const pattern of GUARDED) {
    for (const { index, 0: span } of text.matchAll(pattern)) {
      if (index >= to) break;
      inside.fill(1, Math.max(0, index + 1 - from), Math.max(0, index + span.length - from));
    }
  }
  return (position) => inside[position - from] === 1;
}

/** The first safe place to cut on the way from `first` to `last`: a line break if there is one, or else between words. */
function cutBetween(text: string, first: number, last: number): number {
  const isGuarded = guardedIn(text, Math.min(first, last), Math.max(first, last));
  for (const boundary of [/\n/, BETWEEN_WORDS]) {
    for (let position = first; position !== last; position += Math.sign(last - first)) {
      if (boundary.test(text.charAt(position)) && !isGuarded(position)) return position;
    }
  }
  return last;
}

/** Keeps no part of a word or of a guarded span, since half a secret cannot be recognised. */
export function startOf(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(0, cutBetween(text, limit, 0)).trimEnd();
}

export function endOf(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(cutBetween(text, text.length - limit - 1, text.length) + 1);
}
