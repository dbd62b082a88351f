export function collapseWhitespace(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Cuts to at most `limit` UTF-16 units, at a word where one is near, and never inside a character. */
export function truncate(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const head = text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '');
  const lastSpace = head.lastIndexOf(' ');
  return `${lastSpace > limit * 0.7 ? head.slice(0, lastSpace) : head}…`;
}

/** One form for text however it was saved: LF, NFC, well-formed, and no BOM, colour codes or control characters. */
export function normalizeText(text: string): string {
  return text
    .toWellFormed()
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t](?:\[[\d;]{0,20}[mK])?|\ufeff/gu, '')
    .normalize('NFC');
}

/** As `toLocaleString` would, without the time that loading the locale takes. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

export function plural(count: number, noun: string, nouns: string = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : nouns}`;
}

/** A safe guess for any model: ids and code take a token for every three characters, other scripts one for each. */
export function estimateTokens(text: string): number {
  const beyondAscii = text.match(/[^\t\n -~]/g)?.length ?? 0;
  return Math.ceil((text.length - beyondAscii) / 3) + beyondAscii;
}

export function minuteOf(date: string): string {
  return `${date.slice(0, 16).replace('T', ' ')} UTC`;
}

/** As a regular expression that matches just this text. */
export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
