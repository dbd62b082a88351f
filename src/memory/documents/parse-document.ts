import type { Source } from '../records.ts';
import { type DecisionRecord, findRecord, readRecord } from './decision-record.ts';
import { folderOf, formatOf, isChangelogPath, isInstructionsPath, stemOf } from './doc-paths.ts';
import { readFrontMatter } from './front-matter.ts';
import { type Division, type Outline, readOutline, withDescendants } from './outline.ts';
import { readFields } from './record-fields.ts';
import { CONTEXT_TITLE, DECISION_TITLE } from './record-reasoning.ts';
import { itemSections, partNamer, proseSections, type Section, slugOf } from './sections.ts';

export interface ParsedRecord {
  record: DecisionRecord;
  /** True for one of several records in a file. */
  isInLog: boolean;
  /** The first stands for the record. */
  sections: Section[];
}

export interface ParsedDocument {
  role: Exclude<NonNullable<Source['role']>, 'record'>;
  /** The sections that are no part of a record. */
  sections: Section[];
  records: ParsedRecord[];
  /** The folders and globs that an instruction file is for. */
  appliesTo: string[];
}

const GENERATED =
  /^\W{0,8}(?:(?:this|the) (?:file|document|page) (?:is|was|has been) |code )?(?:auto(?:matically)?.?|@)?generated\b.{0,200}\bdo not (?:edit|modify)|^\W{1,8}(?:do not edit\b.{0,100}generated|@generated|auto.?generated)/im;
const LOG_FILE = /^(?:adrs?|(?:[\w-]*[-_])?decisions?(?:[-_]?(?:log|records))?)$/i;

function scopeOf(path: string, frontMatter: Map<string, string[]>): string[] {
  const folder = folderOf(path.replace(/(?:^|\/)\.(?:claude|cursor|windsurf|github|clinerules)\/.*/, '/file'));
  const globs = ['paths', 'globs', 'applyto']
    .flatMap((key) => frontMatter.get(key) ?? [])
    .flatMap((value) => value.split(/,(?![^{]*\})/))
    .flatMap((glob) => glob.trim().replace(/^\.?\//, '') || []);
  if (globs.length === 0) return folder ? [folder] : [];
  return globs.map((glob) => (folder ? `${folder}/${glob}` : glob));
}

/** A record keeps its heading as text, so that it has a first section even if another heading follows at once. */
function recordSections(text: string, divisions: Division[], title: string, name: (name: string) => string): Section[] {
  const first = divisions.findIndex(({ heading }) => heading);
  const headed = divisions.map((division, index) =>
    index === first && division.heading ? { ...division, lines: [division.heading, ...division.lines] } : division,
  );
  return proseSections(text, headed, title, name);
}

/** A file such as DECISIONS.md holds a record under each of its main headings. */
function logRecords({ text, divisions }: Outline, title: string): Pick<ParsedDocument, 'records' | 'sections'> | null {
  const level = [1, 2, 3].find((wanted) => divisions.filter((division) => division.level === wanted).length > 1) ?? 2;
  const starts = [...divisions.keys()].filter((index) => divisions[index]?.level === level);
  const entries = starts.map((index) => withDescendants(divisions, index));
  if (entries.some(([head]) => DECISION_TITLE.test(head?.title ?? '') || /^status$/i.test(head?.title ?? '')))
    return null;
  const name = partNamer();
  const taken = new Set<Division>();
  const records = entries.flatMap((entry): ParsedRecord[] => {
    const heading = entry[0]?.title ?? '';
    const record = readRecord(text, entry, readFields(new Map(), entry), heading);
    if (/template|format|how to|index|contents/i.test(heading) && !record.number) return [];
    if (CONTEXT_TITLE.test(heading) || !(record.stage ?? record.decision ?? record.reason)) return [];
    for (const division of entry) taken.add(division);
    const prefixed = (part: string): string => name(part === slugOf(heading) ? part : `${slugOf(heading)}.${part}`);
    return [{ record, isInLog: true, sections: recordSections(text, entry, heading, prefixed) }];
  });
  return {
    records,
    sections: proseSections(
      text,
      divisions.filter((division) => !taken.has(division)),
      title,
      name,
    ),
  };
}

/** Null for a generated file. The text must be normalized. */
export function parseDocument(path: string, text: string): ParsedDocument | null {
  const isChangelog = isChangelogPath(path);
  if (!isChangelog && GENERATED.test(text.slice(0, 600))) return null;
  const outline = readOutline(formatOf(path), text);
  const { divisions } = outline;
  const title = stemOf(path);
  const plain: ParsedDocument = { role: 'guide', sections: [], records: [], appliesTo: [] };
  if (isChangelog) return { ...plain, role: 'changelog', sections: itemSections(text, divisions, title, true) };

  const frontMatter = /^(?:status|state|stage|date|title|paths|globs|applyto|super|replace)/im.test(outline.frontMatter)
    ? readFrontMatter(outline.frontMatter)
    : new Map();
  if (isInstructionsPath(path)) {
    const sections = itemSections(text, divisions, title, false);
    return { ...plain, role: 'instructions', sections, appliesTo: scopeOf(path, frontMatter) };
  }
  const log = LOG_FILE.test(title) && !/(?:^|\/)(?:readme|index)\.\w+$/i.test(path) ? logRecords(outline, title) : null;
  if (log) return { ...plain, ...log };
  const record = findRecord(path, text, frontMatter, divisions);
  if (!record) return { ...plain, sections: proseSections(text, divisions, frontMatter.get('title')?.[0] ?? title) };
  return {
    ...plain,
    records: [{ record, isInLog: false, sections: recordSections(text, divisions, record.title, partNamer()) }],
  };
}
