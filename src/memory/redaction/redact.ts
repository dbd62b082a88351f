import { normalizeText } from '../text.ts';
import { redactPatterns } from './patterns.ts';

/** Normalized text holds no NUL, so one call can scan many texts, which is over ten times faster. */
const SEPARATOR = '\n\0\n';

/** An unclosed span runs to the end. A tag in backticks is only being talked about. */
const PRIVATE_SPAN = /<private>(?!(?<=`<private>)`).*?(?:<\/private>|$)/gis;

/** All that the scanner knows is a long random run, an address or a key's block. Loading it would double a hook's work. */
const WORTH_SCANNING = /[A-Z\d][\w-]{7}(?<=[\w-]{16})|[A-Z\d][\w-]{15}|[A-Z\d][A-Za-z\d+/]{29}|:\/\/|-----|_auth/;

/** The one door for text: each comes back normalized, without its private spans and secrets. */
export async function redact(texts: string[]): Promise<string[]> {
  if (texts.length === 0) return [];
  const joined = texts.map((text) => normalizeText(text).replace(PRIVATE_SPAN, '')).join(SEPARATOR);
  const patterned = redactPatterns(joined);
  const redacted = WORTH_SCANNING.test(patterned)
    ? await (await import('./scanner.ts')).redactKnownSecrets(patterned)
    : patterned;
  return redacted.split(/\n?\0\n?/);
}
