// jsonc-parser's own edits reformat the lines around them. These are each other's exact inverse.
// Its default entry point cannot be bundled.
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser/lib/esm/main.js';
import { lineEnding } from './draft.ts';

const COMMENTS = /\/\/.*|\/\*[\s\S]*?\*\//g;

export function parseRoot(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    throw new Error(`it is not valid JSON (${printParseErrorCode(first.error)} on line ${line})`);
  }
  if (root?.type !== 'object') throw new Error('it does not hold a JSON object');
  return root;
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

export function sourceOf(text: string, node: Node): string {
  return text.slice(node.offset, endOf(node));
}

export function replaceNode(text: string, node: Node, source: string): string {
  return text.slice(0, node.offset) + source + text.slice(endOf(node));
}

/** Whether an object or list holds nothing, not even a comment. */
export function isHollow(source: string): boolean {
  return /^[[{]\s*[\]}]$/.test(source.trim());
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

/** The position of the comma between two nodes, or -1. */
function commaBetween(text: string, from: number, to: number): number {
  const index = text
    .slice(from, to)
    .replace(COMMENTS, (comment) => ' '.repeat(comment.length))
    .indexOf(',');
  return index < 0 ? -1 : from + index;
}

/** Adds a last member, laid out like its neighbours. A list's member has no key. */
export function appendMember(text: string, container: Node, key: string | null, value: unknown): string {
  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const last = container.children?.at(-1);
  const hollow = isHollow(sourceOf(text, container));
  const eol = lineEnding(text);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = indentAt(text, container.offset);
  const indent = (last && indentAt(text, last.offset)) || outer + unit;

  const label = key === null ? '' : `${JSON.stringify(key)}: `;
  const member =
    hollow || text.slice(at, close).includes('\n')
      ? `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll('\n', eol + indent)
      : ` ${label}${JSON.stringify(value)}`;

  if (hollow) return text.slice(0, at) + member + eol + outer + text.slice(close);
  if (!last) return text.slice(0, at) + member + text.slice(at);
  if (commaBetween(text, endOf(last), close) >= 0) return `${text.slice(0, at)}${member},${text.slice(at)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${member}${text.slice(at)}`;
}

export function removeMember(text: string, container: Node, member: Node): string {
  const siblings = container.children ?? [];
  const index = siblings.indexOf(member);
  const [previous, next] = [siblings[index - 1], siblings[index + 1]];
  const following = commaBetween(text, endOf(member), next?.offset ?? endOf(container));
  const comma = following < 0 && previous ? commaBetween(text, endOf(previous), member.offset) : following;
  const slice = (from: number, to: number): string =>
    from <= comma && comma < to ? text.slice(from, comma) + text.slice(comma + 1, to) : text.slice(from, to);

  const [before, after] = [slice(0, member.offset), slice(endOf(member), text.length)];
  // Without its line break, a comment before the member would swallow what follows it.
  const gap = slice(previous ? endOf(previous) : container.offset, member.offset).trimEnd();
  const comment = gap.match(COMMENTS)?.at(-1);
  const needsBreak = comment?.startsWith('//') && gap.endsWith(comment);
  return (needsBreak && !/^[ \t]*\r?\n/.test(after) ? before : before.trimEnd()) + after;
}
