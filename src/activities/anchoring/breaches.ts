import { isCode } from '../../memory/code/lines.ts';
import type { Code } from '../../memory/code/port.ts';
import { namesFitting, signatureOf } from '../../memory/code/symbols.ts';
import { type Condition, placeText } from '../../memory/conditions/condition.ts';
import { declaredVersions, fitsVersion, isManifest } from '../../memory/conditions/dependencies.ts';
import { fitsPattern, hasWord, setsValue } from '../../memory/conditions/matching.ts';
import { coveredBy } from '../../memory/paths/globs.ts';
import { createPathFilter } from '../../memory/paths/path-filter.ts';
import type { Place } from '../../memory/records.ts';
import { linesAt } from './places.ts';
import type { SymbolReader } from './symbol-reader.ts';

const MOST_BREACHES = 50;

/** One way in which a condition is false. It quotes no code, which may hold secrets. */
export interface Breach {
  fact: string;
  at?: { path: string; line: number };
}

type Of<Type extends Condition['type']> = Condition & { type: Type };

/** Vendored and generated files count only where they are named. */
async function filesUnder(code: Code, pattern: string): Promise<string[]> {
  const covered = (await code.paths()).filter(coveredBy(pattern));
  const verdictOn = createPathFilter([], []);
  const own = covered.filter((path) => verdictOn(path) === 'read');
  return own.length > 0 ? own : covered;
}

async function findLines(
  code: Code,
  pattern: string,
  fits: (line: string) => boolean,
  most: number,
): Promise<{ path: string; line: number }[]> {
  const found: { path: string; line: number }[] = [];
  for await (const [path, text] of code.texts(await filesUnder(code, pattern))) {
    for (const [index, line] of text.split('\n').entries())
      if (fits(line) && found.push({ path, line: index + 1 }) === most) return found;
  }
  return found;
}

async function dependencyBreaches(code: Code, { name, version }: Of<'dependency'>): Promise<Breach[]> {
  const others: Breach[] = [];
  for await (const [path, text] of code.texts((await filesUnder(code, '.')).filter(isManifest))) {
    for (const declared of declaredVersions(path, text, name)) {
      if (!version || fitsVersion(declared, version)) return [];
      const shown = /^[\w.^~<>=!*|, +-]{1,40}$/.test(declared) ? declared : 'another version';
      const line = text.split('\n').findIndex((each) => each.includes(name)) + 1 || 1;
      others.push({ fact: `${path} has ${name} at ${shown}, not ${version}`, at: { path, line } });
    }
  }
  return others.length > 0 ? others.slice(0, 1) : [{ fact: `no manifest declares ${name}` }];
}

/** One for each overload. */
export async function signaturesAt(reader: SymbolReader, { path, symbol }: Place): Promise<string[]> {
  const { lines = [], symbols = [] } = (await reader.parse(path)) ?? {};
  const names = namesFitting(symbols, symbol ?? '');
  return symbols.filter(({ name }) => names.includes(name)).map((each) => signatureOf(lines, each));
}

function isSameSignature(one: string, other: string, names: string[]): boolean {
  const bare = (text: string): string =>
    names
      .reduce((rest, name) => rest.replace(name, ''), text)
      .replace(/^func \(\w+ /, 'func (')
      .replace(/\b(?:export|default|function|pub|public)\b|[\s;]|,(?=\s*\))/g, '')
      .replaceAll("'", '"');
  return bare(one) === bare(other);
}

async function placeBreaches(
  reader: SymbolReader,
  condition: Condition & { place: Place },
  place: Place,
): Promise<Breach[]> {
  const named = placeText(place);
  if (condition.type === 'refers' && !place.symbol) {
    const uses = await findLines(reader.code, place.path, (line) => isCode(line) && hasWord(line, condition.name), 1);
    return uses.length > 0
      ? []
      : [{ fact: `${named} does not refer to ${condition.name}`, at: { path: place.path, line: 1 } }];
  }
  const found = await linesAt(reader, place);
  if (!found) return [{ fact: `there is no ${named}`, at: { path: place.path, line: 1 } }];
  const unless = (holds: boolean, fact: string, offset: number = 0): Breach[] =>
    holds ? [] : [{ fact: `${named} ${fact}`, at: { path: place.path, line: found.from + Math.max(0, offset) } }];
  switch (condition.type) {
    case 'signature': {
      const names = [condition.place, place].map(({ symbol }) => symbol?.replace(/.*\./, '') ?? '');
      const signatures = await signaturesAt(reader, place);
      return unless(
        signatures.some((each) => isSameSignature(each, condition.signature ?? each, [...new Set(names)])),
        'has another signature',
      );
    }
    case 'refers':
      return unless(
        found.lines.some((line) => isCode(line) && hasWord(line, condition.name)),
        `does not refer to ${condition.name}`,
      );
    case 'value': {
      const { name, value } = condition;
      const named = found.lines.filter((line) => isCode(line) && hasWord(line, name));
      const holds = (named.length > 0 ? named : found.lines).some((line) => setsValue(line, name, value));
      return unless(holds, `does not set ${name} to ${value}`, found.lines.indexOf(named[0] ?? ''));
    }
    default:
      return [];
  }
}

/** None if the condition is true. `moved` says where a place that it names is now. */
export async function breachesOf(
  reader: SymbolReader,
  condition: Condition,
  moved: (place: Place) => Place = (place) => place,
): Promise<Breach[]> {
  if (condition.type === 'dependency') return dependencyBreaches(reader.code, condition);
  if ('place' in condition) return placeBreaches(reader, condition, moved(condition.place));
  const { type, pattern } = condition;
  const glob = moved({ path: condition.glob, symbol: null }).path;
  const found = await findLines(
    reader.code,
    glob,
    (line) => fitsPattern(line, pattern),
    type === 'present' ? 1 : MOST_BREACHES,
  );
  if (type === 'absent') return found.map((at) => ({ fact: `${at.path} has "${pattern}"`, at }));
  return found.length > 0 ? [] : [{ fact: `${glob} does not have "${pattern}"` }];
}
