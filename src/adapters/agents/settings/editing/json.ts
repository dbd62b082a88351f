import { isDeepStrictEqual } from 'node:util';
import { type Node, parse } from 'jsonc-parser/lib/esm/main.js';
import { type Draft, type Format, type Path, valueAt } from './draft.ts';
import { appendMember, isHollow, parseRoot, removeMember, replaceNode, sourceOf } from './json-text.ts';

function nodeAt(text: string, path: Path): Node | undefined {
  return path.reduce<Node | undefined>((node, key, depth) => {
    if (!node) return undefined;
    const isIndex = typeof key === 'number';
    if (node.type !== (isIndex ? 'array' : 'object')) {
      throw new Error(`"${path.slice(0, depth).join('.')}" is not ${isIndex ? 'a list' : 'an object'}`);
    }
    // Of two equal keys, the hosts read the last.
    return isIndex
      ? node.children?.[key]
      : node.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
  }, parseRoot(text));
}

function parseJson(text: string): unknown {
  if (!text.trim()) return {};
  parseRoot(text);
  return parse(text);
}

function insert(draft: Draft, path: Path, value: unknown): void {
  const [parentPath, key] = [path.slice(0, -1), path.at(-1)];
  const name = typeof key === 'string' ? key : null;
  const parent = nodeAt(draft.text, parentPath);
  if (!parent) {
    insert(draft, parentPath, name === null ? [value] : { [name]: value });
    return;
  }
  const source = sourceOf(draft.text, parent);
  if (isHollow(source)) draft.found[JSON.stringify(parentPath)] = source;
  draft.text = appendMember(draft.text, parent, name, value);
}

export function setValue(draft: Draft, path: Path, value: unknown): void {
  if (!draft.text.trim()) draft.text = '{}\n';
  const node = nodeAt(draft.text, path);
  if (node && isDeepStrictEqual(parse(sourceOf(draft.text, node)), value)) return;
  draft.edits.push({ action: node ? 'change' : 'add', at: path.join('.'), value });
  if (node) draft.text = replaceNode(draft.text, node, JSON.stringify(value));
  else insert(draft, path, value);
}

export function listAt(settings: unknown, path: Path): unknown[] {
  const list = valueAt(settings, path);
  return Array.isArray(list) ? list : [];
}

export function appendValue(draft: Draft, path: Path, value: unknown): void {
  setValue(draft, [...path, listAt(parseJson(draft.text), path).length], value);
}

/** Also removes the objects and lists that this empties, unless they were there before us. */
function prune(draft: Draft, path: Path): void {
  const parentPath = path.slice(0, -1);
  const node = nodeAt(draft.text, path);
  const member = node?.parent?.type === 'property' ? node.parent : node;
  if (!member?.parent) return;
  draft.text = removeMember(draft.text, member.parent, member);

  const parent = nodeAt(draft.text, parentPath);
  if (!parent || !isHollow(sourceOf(draft.text, parent))) return;
  const original = draft.found[JSON.stringify(parentPath)];
  if (original) draft.text = replaceNode(draft.text, parent, original);
  else prune(draft, parentPath);
}

export function removeValue(draft: Draft, path: Path): void {
  draft.edits.push({ action: 'remove', at: path.join('.') });
  prune(draft, path);
}

/** JSON, with or without comments and trailing commas. */
export const json: Format = {
  parse: parseJson,
  assign(draft, path, values) {
    if (valueAt(parseJson(draft.text), path) === undefined) setValue(draft, path, values);
    else for (const [key, value] of Object.entries(values)) setValue(draft, [...path, key], value);
  },
  remove: removeValue,
};
