import { BrainError } from '../errors.ts';
import type { Place } from '../records.ts';

/** Something that is true or false of the code. It is stored as the text that `conditionText` gives. */
export type Condition =
  | { type: 'dependency'; name: string; version: string | null }
  | { type: 'symbol'; place: Place }
  | { type: 'signature'; place: Place; signature: string | null }
  | { type: 'refers'; place: Place; name: string }
  | { type: 'value'; place: Place; name: string; value: string }
  | { type: 'present' | 'absent'; pattern: string; glob: string };

export const CONDITION_FORMS: readonly string[] = [
  'dependency NAME[@VERSION]',
  'symbol PATH::SYMBOL',
  'signature PATH::SYMBOL',
  'refers PATH to NAME',
  'value NAME = VALUE in PATH',
  'present TEXT in GLOB',
  'absent TEXT in GLOB',
];

function unquoted(text: string): string {
  return /^(["'`])(.+)\1$/.exec(text)?.[2] ?? text;
}

function pathOf(typed: string): string {
  return unquoted(typed)
    .replaceAll('\\', '/')
    .replace(/^\.\/(?=.)|(?<=.)\/$/g, '');
}

function placeOf(typed: string): Place {
  const [path = '', ...symbol] = unquoted(typed).split('::');
  return { path: pathOf(path), symbol: symbol.join('::') || null };
}

const FORMS: [RegExp, (parts: string[]) => Condition][] = [
  [
    /^dependency (@?[^\s@]+)(?:(?: ?@ ?| )(\S+))?$/i,
    ([name = '', version]) => ({ type: 'dependency', name, version: version ?? null }),
  ],
  [/^symbol (.+::.+)$/i, ([at = '']) => ({ type: 'symbol', place: placeOf(at) })],
  [
    /^signature (.+?::\S+)(?: is (.+))?$/i,
    ([at = '', signature]) => ({ type: 'signature', place: placeOf(at), signature: signature ?? null }),
  ],
  [/^refers (.+) to (\S+)$/i, ([at = '', name = '']) => ({ type: 'refers', place: placeOf(at), name: unquoted(name) })],
  [
    /^value ([^\s=]+) ?= ?(.+) in (.+)$/i,
    ([name = '', value = '', at = '']) => ({ type: 'value', place: placeOf(at), name, value: unquoted(value) }),
  ],
  [
    /^present (.+) in (.+)$/i,
    ([pattern = '', glob = '']) => ({ type: 'present', pattern: unquoted(pattern), glob: pathOf(glob) }),
  ],
  [
    /^absent (.+) in (.+)$/i,
    ([pattern = '', glob = '']) => ({ type: 'absent', pattern: unquoted(pattern), glob: pathOf(glob) }),
  ],
];

export function parseCondition(typed: string): Condition {
  const text = typed.replace(/\s+/g, ' ').trim();
  for (const [form, build] of FORMS) {
    const parts = form.exec(text);
    if (parts) return build(parts.slice(1));
  }
  throw new BrainError('usage', `"${text}" is no premise or rule. The forms are: ${CONDITION_FORMS.join('; ')}.`);
}

export function placeText({ path, symbol }: Place): string {
  return symbol ? `${path}::${symbol}` : path;
}

export function conditionText(condition: Condition): string {
  switch (condition.type) {
    case 'dependency':
      return `dependency ${condition.name}${condition.version ? `@${condition.version}` : ''}`;
    case 'symbol':
      return `symbol ${placeText(condition.place)}`;
    case 'signature':
      return `signature ${placeText(condition.place)}${condition.signature ? ` is ${condition.signature}` : ''}`;
    case 'refers':
      return `refers ${placeText(condition.place)} to ${condition.name}`;
    case 'value':
      return `value ${condition.name} = ${condition.value} in ${placeText(condition.place)}`;
    default:
      return `${condition.type} "${condition.pattern}" in ${condition.glob}`;
  }
}
