import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { type Draft, type Format, isObject, lineEnding, valueAt } from './draft.ts';

/** A header, an assignment, a comment or a blank line, with the line break before it. */
interface Statement {
  source: string;
  kind: 'header' | 'assignment' | 'comment' | 'blank';
  /** The full name of what it defines. */
  path: string[];
}

function parseToml(text: string): unknown {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    // The parser's message quotes the file, which may hold secrets.
    throw error instanceof TomlError ? new Error(`it is not valid TOML (line ${error.line})`) : error;
  }
}

function parseOrNull(text: string): unknown {
  try {
    return parseToml(text);
  } catch {
    return null;
  }
}

function keysDown(value: unknown): string[] {
  const [only, ...others] = isObject(value) ? Object.entries(value) : [];
  return only && others.length === 0 ? [only[0], ...keysDown(only[1])] : [];
}

/** A statement ends with the first line at which it parses by itself, so that strings and lists may span lines. */
function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let table: string[] = [];
  let source = '';
  for (const line of text.split(/(?=\r\n|(?<!\r)\n)/)) {
    source += line;
    const value = parseOrNull(source);
    if (!value) continue;
    const first = source.trim()[0];
    if (first === '[') table = keysDown(value);
    if (first === undefined || first === '#') statements.push({ source, kind: first ? 'comment' : 'blank', path: [] });
    else if (first === '[') statements.push({ source, kind: 'header', path: table });
    else statements.push({ source, kind: 'assignment', path: [...table, ...keysDown(value)] });
    source = '';
  }
  return statements;
}

function isUnder({ path }: Statement, prefix: string[]): boolean {
  return prefix.every((key, depth) => path[depth] === key);
}

function commit(draft: Draft, sources: string[], path: string[], expected: unknown): void {
  draft.text = sources.join('');
  const settings = parseOrNull(draft.text);
  if (settings && isDeepStrictEqual(valueAt(settings, path), expected)) return;
  throw new Error(`"${path.join('.')}" has to be written as a table of its own, not inline`);
}

function assign(draft: Draft, path: string[], values: Record<string, unknown>): void {
  const eol = lineEnding(draft.text);
  if (valueAt(parseToml(draft.text), path) === undefined) {
    const header = `[${path.join('.')}]`;
    const body = draft.text.replace(/\r?\n$/, '');
    draft.text = draft.text ? body + eol + eol + header + draft.text.slice(body.length) : header + eol;
  }
  for (const [key, value] of Object.entries(values)) {
    const place = [...path, key];
    if (isDeepStrictEqual(valueAt(parseOrNull(draft.text), place), value)) continue;
    const statements = statementsOf(draft.text);
    const sources = statements.map(({ source }) => source);
    const line = eol + stringify({ [key]: value }).trim();
    const old = statements.findIndex((statement) => isUnder(statement, place));
    const header = statements.findIndex((statement) => statement.kind === 'header' && isUnder(statement, path));
    const end = statements.findIndex(({ kind }, index) => index > header && kind !== 'assignment');
    if (old >= 0) sources[old] = line;
    else sources.splice(end < 0 ? sources.length : end, 0, line);
    commit(draft, sources, place, value);
    draft.edits.push({ action: old >= 0 ? 'change' : 'add', at: place.join('.'), value });
  }
}

function remove(draft: Draft, path: string[]): void {
  const statements = statementsOf(draft.text);
  const kept = statements.filter((statement, index) => {
    const next = statements[index + 1];
    const setsOursApart = statement.kind === 'blank' && index > 0 && next?.kind === 'header' && isUnder(next, path);
    return !setsOursApart && !isUnder(statement, path);
  });
  const sources = kept.map(({ source }) => source);
  commit(draft, sources, path, undefined);
  draft.edits.push({ action: 'remove', at: path.join('.') });
}

export const toml: Format = { parse: parseToml, assign, remove };
