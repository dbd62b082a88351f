import type { Stage } from '../records.ts';
import { collapseWhitespace, truncate } from '../text.ts';
import { findDate } from './dates.ts';
import { isRecordPath, stemOf } from './doc-paths.ts';
import { type Division, withoutMarkup } from './outline.ts';
import { type Fields, proseLines, readFields, stageOf, withoutPartial } from './record-fields.ts';
import { type RecordReference, recordNumber, referencesIn } from './record-names.ts';
import { CONTEXT_TITLE, DECISION_TITLE, type Reasoning, readReasoning } from './record-reasoning.ts';

export interface DecisionRecord extends Reasoning {
  title: string;
  number: string | null;
  stage: Stage | null;
  date: string | null;
  author: string | null;
  supersedes: RecordReference[];
  supersededBy: RecordReference[];
}

const OWN_NAME = String.raw`(?:^[^\p{L}\n]{0,20}(?:status\W{1,6})?(?:\p{L}+[,;.] )?(?:now )?|\bthis (?:adr|decision|record|document|rfc|proposal|one)?(?: record)? ?(?:(?:is|was|has been|has since been|now|fully|also|hereby) ){0,3})`;
/** Up to the end of the sentence, or a turn in it. */
const OBJECT = String.raw`[*_:\s]{1,6}(.{1,600}?)(?:[.;](?: |$)|,? (?:but|which|because|see|since|while)\b|$)`;
const SUPERSEDES = new RegExp(`${OWN_NAME}(?:super[sc]ee?des|replaces|obsoletes)${OBJECT}`, 'gimu');
const SUPERSEDED_BY = new RegExp(
  `${OWN_NAME}(?:super[sc]ee?ded|replaced|obsoleted|deprecated)[*_]{0,2}(?: on \\S+| \\(\\S+\\))? by${OBJECT}`,
  'gimu',
);
const ONLY_PART = /^(?:only |the |a )?(?:parts?|some|sections?|portions?)\b|\b(?:in part|partially|partly)\b/i;

const STANDARD_TITLE =
  /^(?:status|date|context|decision|consequences|changelog|summary|background|what|why|abstract)\b[\w ]{0,25}$/i;
const PROPOSAL_FOLDER = /(?:^|\/)(?:rfcs?|proposals?|peps|keps|enhancements|designs?)\//i;

/** The lines of a record, with wrapped sentences joined again and full stops in link labels out of the way. */
function statements(divisions: Division[]): string {
  const text = divisions.flatMap((division) => [...proseLines(division), '']).join('\n');
  return withoutPartial(text)
    .replace(/(?<=[\w,])\n(?=[a-z[`]|ADR)/g, ' ')
    .replace(/(?<=\[[^[\]]{0,20}\d)\. /g, ' ');
}

function relations(field: string | undefined, text: string, pattern: RegExp): RecordReference[] {
  const stated = /sed|ced|eed|replac|obsolet|deprecat/i.test(text)
    ? [...text.matchAll(pattern)].map(([, object = '']) => object)
    : [];
  return [...(field?.split('\n') ?? []), ...stated].filter((value) => !ONLY_PART.test(value)).flatMap(referencesIn);
}

function titleOf(fields: Fields, divisions: Division[], fallback: string): string {
  const heading = divisions.find(({ level }) => level > 0)?.title;
  const title = fields.title?.split('\n')[0] ?? (heading && !STANDARD_TITLE.test(heading) ? heading : fallback);
  return truncate(withoutMarkup(title), 160);
}

/** `name` is the file's, or for a record in a log its heading. */
export function readRecord(text: string, divisions: Division[], fields: Fields, name: string): DecisionRecord {
  const title = titleOf(fields, divisions, name.replace(/[-_]+/g, ' '));
  const prose = `${withoutPartial(fields.status ?? '')}\n${statements(divisions)}`;
  const supersededBy = relations(fields.supersededBy, prose, SUPERSEDED_BY);
  const author = collapseWhitespace(withoutMarkup(fields.author?.split('\n')[0] ?? '').replace(/<[^<>]*>|^[-*] /g, ''));
  return {
    title,
    number: recordNumber(name) ?? recordNumber(fields.number ?? '') ?? recordNumber(title),
    stage: supersededBy.length > 0 ? 'superseded' : stageOf(fields.status ?? ''),
    date:
      findDate(fields.date ?? '') ??
      findDate(withoutMarkup(fields.status ?? '').replace(/\b(?:by|super[sc]ee?des) .*/i, '')) ??
      findDate(name),
    author: /^[\p{L}@]/u.test(author) ? truncate(author, 100) : null,
    supersedes: relations(fields.supersedes, prose, SUPERSEDES),
    supersededBy,
    ...readReasoning(text, divisions),
  };
}

/** The record that a whole doc is, if its place or its shape says that it is one. */
export function findRecord(
  path: string,
  text: string,
  frontMatter: Map<string, string[]>,
  divisions: Division[],
): DecisionRecord | null {
  const name = stemOf(path);
  const isNumbered = /^\d/.test(name) || /\b(?:adr|rfc|pep|kep|dr)[-_ ]?(?:[a-z]+-)?\d/i.test(name);
  const has = (title: RegExp): boolean => divisions.some((division) => title.test(division.title));
  const decides = has(DECISION_TITLE);
  const isTemplate = /(?:^|\/)templates?\/|^(?:[\W\dx_]|adr|madr|rfc|decision|record)*template(?:[-_.]\w+)?$/i;
  if (isTemplate.test(path) || isTemplate.test(name)) return null;
  if (!isRecordPath(path) && !isNumbered && !decides && !PROPOSAL_FOLDER.test(path)) return null;

  const fields = readFields(frontMatter, divisions);
  const isStaged = stageOf(fields.status ?? '') !== null;
  const isIndex = /(?:^|\/)(?:readme|index)\.\w+$/i.test(path) && !isNumbered && !decides;
  const isRecord = isStaged || (isRecordPath(path) ? isNumbered || decides : decides && has(CONTEXT_TITLE));
  return isRecord && !isIndex ? readRecord(text, divisions, fields, name) : null;
}
