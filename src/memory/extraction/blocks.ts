/** A run of lines that belong together. `other` is code, a heading, a table row, a quotation or a directive. */
export interface Block {
  kind: 'paragraph' | 'item' | 'other';
  start: number;
  end: number;
}

const LIST_MARKER = /^(?:[-*+•]|\*{2,3}|\d{1,3}[.)]|#\.)[ \t]+/;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,}|-{4}$|\.{4}$)/;
const RULE = /^([-=~^*_+#"])\1{2,}$/;
const NOT_PROSE =
  /^(?:#{1,6} |={1,6} |[|>]|\$ |\+[-=]{2}|\.\. |:[\w-]+:(?: |$)|\[[^\]]{1,80}\](?::|$)|!\[|<\/?[a-z!][^>]{0,200}>$|!!! |\/\/ |@@ )/;
const LITERAL_INTRODUCTION = /^\.\. (?:code|sourcecode|literalinclude|doctest|parsed-literal)|^(?!\.\. ).*::$/;
const PROSE_INTRODUCTION = /^(?:!!! |\?\?\? |\.\. [\w-]+::)/;
/** No one wraps prose this early, so a shorter line ends where its author meant it to. */
const SHORTEST_WRAPPED_LINE = 45;

function indentOf(line: string): number {
  const width = line.length - line.trimStart().length;
  return line.startsWith('\t') ? width + 3 : width;
}

function standsAlone(previous: string, next: string): boolean {
  return previous.length < SHORTEST_WRAPPED_LINE && /^[A-Z][a-z]/.test(next) && !/(?:,|\b[a-z]{1,4})$/.test(previous);
}

/** Reads the layout that commit messages, Markdown, reStructuredText and AsciiDoc have in common. */
export function splitBlocks(text: string): Block[] {
  const blocks: Block[] = [];
  let open: Block | null = null;
  let fence: string | null = null;
  /** After a blank line, text that is indented this far is code. */
  let codeIndent = 4;
  let previous = '';
  let offset = 0;
  for (const raw of text.split('\n')) {
    const line = raw.trim();
    const end = offset + raw.trimEnd().length;
    const start = end - line.length;
    const indent = indentOf(raw);
    offset += raw.length + 1;
    if (line === '') {
      open = null;
    } else if (fence !== null) {
      if (line.startsWith(fence)) fence = null;
      else blocks.push({ kind: 'other', start, end });
    } else if (open && RULE.test(line) && line.length >= previous.length) {
      open.kind = 'other';
      open = null;
    } else if (FENCE.test(line)) {
      fence = FENCE.exec(line)?.[0] ?? null;
      open = null;
    } else if (RULE.test(line)) {
      open = null;
    } else if (indent >= codeIndent && (open === null || (open.kind === 'paragraph' && previous.endsWith(':')))) {
      blocks.push({ kind: 'other', start, end });
      open = null;
    } else {
      const marker = LIST_MARKER.exec(line)?.[0].length ?? 0;
      if (NOT_PROSE.test(line) && !(open && line.startsWith(':'))) {
        blocks.push({ kind: 'other', start, end });
        open = null;
        codeIndent = indent + (PROSE_INTRODUCTION.test(line) ? 8 : 4);
      } else if (open && marker === 0 && !standsAlone(previous, line)) {
        open.end = end;
      } else {
        open = { kind: marker > 0 ? 'item' : 'paragraph', start: start + marker, end };
        blocks.push(open);
        codeIndent = indent + marker + 4;
      }
      if (LITERAL_INTRODUCTION.test(line)) codeIndent = indent + marker + 1;
    }
    previous = line;
  }
  return blocks;
}
