import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Language as Grammar, type Node, Parser } from 'web-tree-sitter';
import type { CodeSymbol } from '../../memory/code/symbols.ts';
import { type Language, languageOf } from './languages.ts';

const PARSE_DEADLINE_MS = 5000;

const parsers = new Map<string, Promise<Parser>>();
let runtime: Promise<void> | null = null;

/** The package carries the grammars beside its bundle, and a checkout has them among its dependencies. */
function grammarFile(grammar: string): string {
  const name = `tree-sitter-${grammar}.wasm`;
  const bundled = typeof __dirname === 'string' && join(__dirname, 'grammars', name);
  return bundled && existsSync(bundled)
    ? bundled
    : createRequire(join(process.cwd(), 'package.json')).resolve(`@vscode/tree-sitter-wasm/wasm/${name}`);
}

async function createParser(grammar: string): Promise<Parser> {
  runtime ??= Parser.init();
  await runtime;
  return new Parser().setLanguage(await Grammar.load(grammarFile(grammar)));
}

/** The name that a declaration gives, with its owner where the declaration itself states one. */
function nameOf(node: Node): string | null {
  let named = node.childForFieldName('name') ?? node.childForFieldName('declarator') ?? node.childForFieldName('left');
  // C wraps the name in a declarator for each pointer, reference and list of parameters.
  while (named?.type.endsWith('declarator'))
    named = named.childForFieldName('declarator') ?? named.childForFieldName('name') ?? named.lastNamedChild;
  const written =
    (named ?? (node.type === 'impl_item' ? node.childForFieldName('type') : null))?.text.slice(0, 200) ?? '';
  const receiver = /(\w+)(?:\[.*\])?\)$/.exec(node.childForFieldName('receiver')?.text ?? '')?.[1];
  const name = written
    .replace(/<.*>/s, '')
    .replace(/^(?:module\.)?exports\.|prototype\.|^&/g, '')
    .replaceAll('::', '.');
  return /^[\p{L}_$#~][\p{L}\p{N}_$.~?!=]*$/u.test(name) && name !== 'module.exports'
    ? receiver
      ? `${receiver}.${name}`
      : name
    : null;
}

/** A mention of a C struct has the type of its definition, and an import that of a constant. */
function isDefinition(node: Node): boolean {
  if (node.type.endsWith('_specifier')) return node.childForFieldName('body') !== null;
  return (
    node.type !== 'variable_declarator' || !/^require\(/.test(node.childForFieldName('value')?.text.slice(0, 8) ?? '')
  );
}

/** The comments and decorators right above a declaration belong to it. */
function firstRowOf(node: Node): number {
  let outer = node;
  while (
    outer.parent?.parent &&
    outer.parent.startPosition.row === node.startPosition.row &&
    outer.parent.endPosition.row === node.endPosition.row
  )
    outer = outer.parent;
  let row = outer.startPosition.row;
  for (
    let above = outer.previousNamedSibling;
    above && /comment|decorator|attribute_item/.test(above.type) && above.endPosition.row >= row - 1;
    above = above.previousNamedSibling
  ) {
    row = above.startPosition.row;
  }
  return row;
}

function symbolsIn(root: Node, { containers, members }: Language): CodeSymbol[] {
  const symbols: CodeSymbol[] = [];
  const open: { name: string; end: number }[] = [];
  let memberEnd = 0;
  for (const node of root.descendantsOfType([...containers, ...members])) {
    if (node.startIndex < memberEnd || !isDefinition(node)) continue;
    const own = nameOf(node);
    if (!own) continue;
    while ((open.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= node.startIndex) open.pop();
    const name = [...open.slice(-1).map((container) => container.name), own].join('.');
    const isContainer = containers.includes(node.type);
    if (isContainer) open.push({ name, end: node.endIndex });
    else memberEnd = node.endIndex;
    const { row, column } = node.endPosition;
    const declared = (node.childForFieldName('name') ?? node).startPosition.row;
    symbols.push({
      name,
      line: declared + 1,
      from: firstRowOf(node) + 1,
      to: column === 0 ? row : row + 1,
      ...(isContainer && { isContainer }),
    });
  }
  return symbols;
}

/** In the order of the file. A file in another language, or one that takes too long, has none. */
export async function parseSymbols(path: string, text: string): Promise<CodeSymbol[]> {
  const language = languageOf(path);
  if (!language) return [];
  const pending = parsers.get(language.grammar) ?? createParser(language.grammar);
  parsers.set(language.grammar, pending);
  const parser = await pending;
  const deadline = Date.now() + PARSE_DEADLINE_MS;
  parser.reset();
  const tree = parser.parse(text, null, { progressCallback: () => Date.now() > deadline });
  try {
    return tree ? symbolsIn(tree.rootNode, language) : [];
  } finally {
    tree?.delete();
  }
}
