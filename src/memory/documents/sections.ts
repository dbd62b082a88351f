import { wordingHash } from '../ids.ts';
import { truncate } from '../text.ts';
import { findDate } from './dates.ts';
import { type Division, type Line, textOf } from './outline.ts';

export interface Section {
  /** Names it within its doc, and stays the same while other sections change. */
  part: string;
  title: string;
  /** An exact substring of the doc. */
  text: string;
  line: number;
  /** For a changelog entry, the date of its release. */
  date: string | null;
}

/** A section ends at the first paragraph break past this length, and at the latest at the second length. */
const USUAL_LENGTH = 900;
const LONGEST = 3000;
const TOP_LEVEL_ITEM = /^ {0,3}(?:[-*+]|\d{1,3}[.)]| ?o)[ \t]+\S/;

export function slugOf(title: string): string {
  const slug =
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-') ?? '';
  return [...slug].slice(0, 60).join('') || 'top';
}

/** Tells sections of one name apart by their order. */
export function partNamer(): (name: string) => string {
  const counts = new Map<string, number>();
  return (name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name}~${count}`;
  };
}

function isContent(line: Line): boolean {
  return line.kind !== 'comment' && /[\p{L}\p{N}]/u.test(line.text);
}

/** Cuts lines into runs, each starting with content. `startsRun` sees the length of the run so far. */
function runsOf(
  lines: Line[],
  startsRun: (line: Line, length: number, isAfterBreak: boolean) => boolean,
  keepsLists: boolean = false,
): Line[][] {
  const runs: Line[][] = [];
  let previous = '';
  for (const line of lines) {
    const run = runs.at(-1);
    const length = line.start - (run?.[0]?.start ?? 0);
    const isAfterBreak = line.kind === 'prose' && previous.trim() === '';
    const canStart = run ? isContent(line) : line.kind !== 'comment' && line.text.trim() !== '';
    const isIntroduced = (): boolean => keepsLists && /:\s*$/.test(run?.findLast(isContent)?.text ?? '');
    if (canStart && (!run || length > LONGEST || (startsRun(line, length, isAfterBreak) && !isIntroduced())))
      runs.push([line]);
    else run?.push(line);
    previous = line.text;
  }
  return runs.filter((run) => run.some(isContent));
}

function byParagraphs(lines: Line[]): Line[][] {
  return runsOf(
    lines,
    (line, length, isAfterBreak) =>
      length > USUAL_LENGTH && (isAfterBreak || TOP_LEVEL_ITEM.test(line.text)) && /^\S/.test(line.text),
    true,
  );
}

/** Each top-level list item with what is indented under it, and each paragraph between them. */
function byItems(lines: Line[]): Line[][] {
  const indentOf = (line: Line): number => line.text.search(/\S/);
  const isItem = (line: Line): boolean => line.kind === 'prose' && TOP_LEVEL_ITEM.test(line.text);
  const margin = lines.filter(isItem).reduce((least, line) => Math.min(least, indentOf(line)), 3);
  return runsOf(lines, (line, _, isAfterBreak) =>
    isItem(line) ? indentOf(line) <= margin : isAfterBreak && indentOf(line) === 0,
  );
}

/** Each division with the titles that lead to it, its own last. */
function* withTrails(divisions: Division[]): Generator<[Division, string[]]> {
  let trail: Division[] = [];
  for (const division of divisions) {
    trail = [...trail.filter(({ level }) => level < division.level), division];
    yield [division, trail.map(({ title }) => title).filter(Boolean)];
  }
}

function titleOf(trail: string[], fallback: string): string {
  return truncate(trail.slice(-2).join(': ') || fallback, 200);
}

/** Sections of a few paragraphs, named by their headings. */
export function proseSections(
  text: string,
  divisions: Division[],
  docTitle: string,
  name: (name: string) => string = partNamer(),
): Section[] {
  return [...withTrails(divisions)].flatMap(([division, trail]) =>
    byParagraphs(division.lines).map((run) => ({
      part: name(slugOf(division.title)),
      title: titleOf(trail, docTitle),
      text: textOf(text, run),
      line: run[0]?.number ?? 1,
      date: null,
    })),
  );
}

function releaseDate({ title, lines }: Division): string | null {
  const opening = lines.find(isContent)?.text ?? '';
  return findDate(title) ?? (/^\W{0,3}(?:released?|date|\d)/i.test(opening) ? findDate(opening) : null);
}

/** A section for each entry of a changelog or rule of an instruction file, named by its wording so that it can move. */
export function itemSections(text: string, divisions: Division[], docTitle: string, isDated: boolean): Section[] {
  const name = partNamer();
  let release: { level: number; date: string } | null = null;
  const sections: Section[] = [];
  for (const [division, trail] of withTrails(divisions)) {
    const date = isDated ? releaseDate(division) : null;
    if (date) release = { level: division.level, date };
    else if (release && division.level <= release.level) release = null;
    for (const run of byItems(division.lines)) {
      const entry = textOf(text, run);
      // "Bug fixes:" and "Released 2024-01-31" only introduce entries.
      if (!TOP_LEVEL_ITEM.test(entry) && entry.length < 60 && (/:\W*$/.test(entry) || (date && findDate(entry))))
        continue;
      const line = run[0]?.number ?? 1;
      sections.push({
        part: name(wordingHash(entry).slice(0, 8)),
        title: titleOf(trail, docTitle),
        text: entry,
        line,
        date: release?.date ?? null,
      });
    }
  }
  return sections;
}
