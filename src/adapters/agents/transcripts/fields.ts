/** No host documents its records, so a field of an unexpected type reads as an empty one. */
export type Fields = Record<string, unknown>;

export function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fieldsOf) : [];
}

export function stringOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** The texts of a message, whose content is a string or a list of blocks. */
export function textsOf(content: unknown): string[] {
  return (typeof content === 'string' ? [content] : listOf(content).map(({ text }) => stringOf(text))).filter(Boolean);
}

export function textOf(content: unknown): string {
  return textsOf(content).join('\n');
}

export function parseFields(json: string): Fields | null {
  // Failing to parse is slow, and a file that is no transcript would fail on every line.
  if (!/^\s*\{/.test(json)) return null;
  try {
    return fieldsOf(JSON.parse(json));
  } catch {
    return null;
  }
}
