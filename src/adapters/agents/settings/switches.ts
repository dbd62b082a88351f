import { type Format, valueAt } from './editing/draft.ts';
import { readContent, withFile } from './editing/files.ts';
import { json } from './editing/json.ts';

export function readSettings(file: string, format: Format = json): unknown {
  return withFile(file, () => format.parse(readContent(file).text ?? ''));
}

/** Reports each setting that has the given value, or is a list that holds it. */
export function switchedOff(file: string, switches: Record<string, boolean | string>, format?: Format): string[] {
  const settings = readSettings(file, format);
  return Object.entries(switches)
    .filter(([name, off]) => [valueAt(settings, name.split('.'))].flat().includes(off))
    .map(([name, off]) => `Switched off by ${name} (${off}) in ${file}. Remove that.`);
}
