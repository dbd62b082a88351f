import { collapseWhitespace, truncate } from '../text.ts';
import type { DocFormat } from './doc-paths.ts';

export interface Line {
  text: string;
  /** Its offset in the document. */
  start: number;
  /** Counted from 1. */
  number: number;
  kind: 'prose' | 'code' | 'comment';
}

/** A heading and the lines up to the next heading of any level. What precedes the first heading has level 0. */
export interface Division {
  level: number;
  title: string;
  heading: Line | null;
  lines: Line[];
}

const FRONT_MATTER = /^---[ \t]*\n(?:(.*?)\n)??(?:---|\.\.\.)[ \t]*(?:\n|$)/s;
const UNDERLINE = /^([-=~^*+#"'`_])\1{2,}$/;
const HTML_HEADING = /^<h([1-6])[^>]*>(.{1,300}?)<\/h\1>$/ms;
const LONGEST_HEADING = 300;

/** Text as it reads, without the marks of links and emphasis. Code keeps its backticks. */
export function withoutMarkup(text: string): string {
  return collapseWhitespace(
    text
      .replace(/!?\[([^[\]]{0,300})\](?:\([^()\s]{0,500}\)|\[[^[\]]{0,100}\])/g, '$1')
      .replace(/(?:(?:link|xref):|https?:\/\/)[^\s[]{1,300}\[([^[\]]{1,200})\]/g, '$1')
      .replace(/`([^`<]{1,200}) <[^>]{1,500}>`_{1,2}/g, '$1')
      .replace(/<\/?(?:a|img|b|strong|em|br|span|code|sup|h\d)\b[^<>]{0,500}>|\*\*|\{#[\w-]+\}|:[a-z]{2,8}:(?=`)/g, '')
      .replaceAll('``', '`'),
  );
}

/** The mark that will close the block of code that this line opens. */
function openedFence(format: DocFormat, line: string): string | undefined {
  if (format === 'rst') return undefined;
  const delimited = format === 'asciidoc' ? /^(?:-{4,}|\.{4,}|\/{4,})$/.exec(line) : null;
  return (delimited ?? /^(?:`{3,}(?=[^`]*$)|~{3,})/.exec(line))?.[0];
}

function classify(format: DocFormat, text: string, from: number): Line[] {
  const lines: Line[] = [];
  let start = from;
  let number = text.slice(0, from).split('\n').length;
  let fence: string | undefined;
  let isInComment = false;
  for (const raw of text.slice(from).split('\n')) {
    const line = raw.trim();
    let kind: Line['kind'] = 'prose';
    if (fence) {
      kind = fence.startsWith('/') ? 'comment' : 'code';
      if (line.startsWith(fence) && /^(.)\1*$/.test(line)) fence = undefined;
    } else if (isInComment || (line.startsWith('<!--') && !/-->\s*\S/.test(line))) {
      kind = 'comment';
      isInComment = !line.includes('-->');
    } else {
      fence = openedFence(format, line);
      if (fence) kind = 'code';
      if (format === 'asciidoc' ? line.startsWith('//') : format === 'rst' && /^\.\. _[^:]+:$/.test(line))
        kind = 'comment';
    }
    lines.push({ text: raw, start, number: number++, kind });
    start += raw.length + 1;
  }
  return lines;
}

interface Heading {
  level: number;
  title: string;
  /** How many lines it takes. */
  height: number;
}

/** reStructuredText ranks its styles of underline in the order in which they first appear. */
function headingAt(format: DocFormat, lines: Line[], index: number, styles: string[]): Heading | null {
  const textAt = (offset: number): string => lines[index + offset]?.text.trimEnd() ?? '';
  const line = textAt(0);
  if (!line || lines[index]?.kind !== 'prose' || line.length > LONGEST_HEADING) return null;
  const marked =
    format === 'rst'
      ? null
      : (format === 'asciidoc' ? /^(={1,6}|#{1,6}) +(.+)/ : /^ {0,3}(#{1,6})[ \t]+(.+)/).exec(line);
  if (marked) return { level: marked[1]?.length ?? 1, title: marked[2]?.replace(/ [#=]+$/, '') ?? '', height: 1 };
  if (format === 'asciidoc') return null;
  if (format === 'markdown' && /^<h[1-6][ >]/.test(line)) {
    const [written, level, title = ''] = HTML_HEADING.exec([0, 1, 2, 3].map(textAt).join('\n')) ?? [];
    if (written) return { level: Number(level), title, height: written.split('\n').length };
  }

  const isOverlined = format === 'rst' && UNDERLINE.test(line) && textAt(2) === line && textAt(1) !== '';
  const underline = textAt(isOverlined ? 2 : 1);
  if (!UNDERLINE.test(underline) || (!isOverlined && (/^(?:\s|[-*+] |\|)/.test(line) || UNDERLINE.test(line))))
    return null;
  if (format === 'markdown')
    return /^[-=]/.test(underline) ? { level: underline[0] === '=' ? 1 : 2, title: line, height: 2 } : null;
  const style = `${underline[0]}${isOverlined}`;
  if (!styles.includes(style)) styles.push(style);
  return { level: styles.indexOf(style) + 1, title: textAt(isOverlined ? 1 : 0), height: isOverlined ? 3 : 2 };
}

export interface Outline {
  text: string;
  frontMatter: string;
  divisions: Division[];
}

export function readOutline(format: DocFormat, text: string): Outline {
  const [matter = '', frontMatter = ''] = FRONT_MATTER.exec(text) ?? [];
  const lines = classify(format, text, matter.length);
  const styles: string[] = [];
  let current: Division = { level: 0, title: '', heading: null, lines: [] };
  const divisions = [current];
  let next = 0;
  for (const [index, line] of lines.entries()) {
    if (index < next) continue;
    const heading = headingAt(format, lines, index, styles);
    if (heading) {
      current = { level: heading.level, title: truncate(withoutMarkup(heading.title), 160), heading: line, lines: [] };
      divisions.push(current);
      next = index + heading.height;
    } else {
      current.lines.push(line);
    }
  }
  return { text, frontMatter, divisions };
}

/** A division with those that are nested in it. */
export function withDescendants(divisions: Division[], index: number): Division[] {
  const level = divisions[index]?.level ?? 0;
  let end = index + 1;
  while ((divisions[end]?.level ?? 0) > level) end++;
  return divisions.slice(index, end);
}

/** The document's text from the first of these lines to the last. */
export function textOf(text: string, lines: Line[]): string {
  const [first, last] = [lines[0], lines.at(-1)];
  return first && last ? text.slice(first.start, last.start + last.text.length).trimEnd() : '';
}
