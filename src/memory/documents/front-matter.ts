import { parseDocument } from 'yaml';

const LONGEST_FRONT_MATTER = 20_000;

/**
 * The values of each top-level key. Each key is parsed by itself, and one that is not valid YAML is taken as written:
 * tools accept `globs: *.ts` and `title: ADR 1: Use X`, so people write them.
 */
export function readFrontMatter(frontMatter: string): Map<string, string[]> {
  const fields = new Map<string, string[]>();
  for (const entry of frontMatter.slice(0, LONGEST_FRONT_MATTER).split(/\n(?=[^\s-])/)) {
    const [, key, written = ''] = /^([\w -]{1,40}):(.*)/s.exec(entry) ?? [];
    if (!key) continue;
    const document = parseDocument(`value:${written}`, { schema: 'failsafe' });
    const isValid = document.errors.length === 0 && !/(?:^|[\s[,])\*/.test(written.replace(/"[^"]*"|'[^']*'/g, ''));
    const asWritten = (): string[] => written.split('\n').map((line) => line.replace(/^\s*-\s/, '').trim());
    const values: unknown[] = isValid ? [document.toJS().value].flat() : asWritten();
    fields.set(
      key.toLowerCase().replace(/[_-]/g, ' '),
      values.filter((value): value is string => typeof value === 'string' && value !== ''),
    );
  }
  return fields;
}
