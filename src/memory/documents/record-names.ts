import { posix } from 'node:path';
import { uniqueBy } from '../collections.ts';
import { folderOf, stemOf } from './doc-paths.ts';

/** How one record points at another: by a link, a number or both. */
export interface RecordReference {
  path: string | null;
  number: string | null;
}

const LINK =
  /\]\(<?([^()\s>]{1,300})|(?:link|xref):([^\s[]{1,300})|<([^\s<>]{1,300})>`|:doc:`([^\s`<]{1,300})`|(?<![^\s"'`[])([\w./-]{1,200}\.(?:md|rst|adoc))\b/g;
const WHOLE_LINK =
  /\[([^[\]]{0,200})\]\([^()]{1,300}\)|(?:link|xref):[^\s[]{1,300}\[([^[\]]{0,200})\]|`([^`<]{0,200})<[^\s<>]{1,300}>`|:doc:`[^`]{1,300}`|[\w./-]{1,200}\.(?:md|rst|adoc)\b/g;
const NUMBER_LIST =
  /(?:\b(?:adr|madr|rfc|pep|kep|decision|record|dr)s?[-_ ]{0,2}(?:[a-z]+-)?#?|^[\s["'#]{0,4})(\d{1,8}(?:(?:,? and |, ?| & )\d{1,8})*)(?!\d|[-/.]\d)/gi;

function withoutZeros(digits: string | undefined): string | null {
  return digits?.replace(/^0+(?=\d)/, '') ?? null;
}

/** The number in a record's file name or title. A date is no number, as two records can share one. */
export function recordNumber(name: string): string | null {
  return withoutZeros(
    /^(?:[a-z]{1,12}[-_ ]{0,2}){0,4}?#?(?<![a-z]{5})(?!\d{4}-\d\d-\d\d)(\d{1,5})(?![\da-z])/i.exec(
      name.slice(0, 80),
    )?.[1],
  );
}

function linkedRecord(link: string): RecordReference[] {
  const [, target = '', label = ''] = [
    link,
    [...link.matchAll(LINK)][0]?.slice(1).find(Boolean),
    /\[([^[\]]*)\]|^`([^`<]*)/.exec(link)?.slice(1).find(Boolean),
  ];
  const path = target
    .replace(/[#?].*/, '')
    .replace(/\/$/, '')
    .replaceAll('%20', ' ');
  const isElsewhere = /^[a-z]+:/i.test(path);
  if (isElsewhere && !/\.(?:md|rst|adoc)$/i.test(path)) return numberedRecords(label.replace(/^\W*\d+/, ''));
  return [{ path: isElsewhere || !path ? null : path, number: recordNumber(stemOf(path)) ?? recordNumber(label) }];
}

function numberedRecords(text: string): RecordReference[] {
  const numbers = [...text.matchAll(NUMBER_LIST)].flatMap(([, list = '']) => list.match(/\d+/g) ?? []);
  return numbers.map((digits) => ({ path: null, number: withoutZeros(digits) }));
}

/** The records that a short text names, such as the value of a "Superseded by" field. */
export function referencesIn(value: string): RecordReference[] {
  const text = value.slice(0, 1500);
  const linked = (text.match(WHOLE_LINK) ?? []).flatMap(linkedRecord);
  const unlinked = text.replace(WHOLE_LINK, ' | ').replace(/https?:\S+/g, '|');
  const slugs = /^\s*(\d[\d-]*-[a-z][\w-]*)\s*$/i.exec(unlinked)?.slice(1) ?? [];
  const all = [
    ...linked,
    ...slugs.map((slug) => ({ path: slug, number: recordNumber(slug) })),
    ...numberedRecords(unlinked),
  ];
  return uniqueBy(
    all.filter(({ path, number }) => path ?? number),
    ({ path, number }) => number ?? path ?? '',
  );
}

/** The folder that a series of records shares, also where each record has a folder of its own. */
function seriesOf(path: string): string {
  const folder = folderOf(path);
  return folder.endsWith(stemOf(path)) && /(?:^|\/)(?:index|readme)\.\w+$/i.test(path) ? folderOf(folder) : folder;
}

/** Links name a record with any extension or none, as the site generator wants. */
function fileName(path: string): string {
  return `record-file:${path.replace(/(?:\/(?:index|readme))?(?:\.(?:md|mdx|markdown|rst|adoc|asciidoc|html))?$/i, '').toLowerCase()}`;
}

/** What other records may call this one. `isInLog` is for one of several records in a file. */
export function recordNames(path: string, number: string | null, isInLog: boolean): string[] {
  if (isInLog) return number ? [`record:${path}:${number}`] : [];
  const series = seriesOf(path);
  return [
    fileName(path),
    `record:${stemOf(path).toLowerCase()}`,
    ...(number ? [`record:${series}:${number}`, `record-near:${folderOf(series)}:${number}`] : []),
  ];
}

/** The names that a reference may mean, surest first. Retired records often move into a folder such as `archive/`. */
export function referenceTargets(fromPath: string, { path, number }: RecordReference): string[] {
  const series = seriesOf(fromPath);
  const resolved = path && (path.startsWith('/') ? path.slice(1) : posix.join(folderOf(fromPath), path));
  return [
    ...(resolved ? [fileName(resolved), `record:${stemOf(resolved).toLowerCase()}`] : []),
    ...(number ? [fromPath, series, folderOf(series)].map((place) => `record:${place}:${number}`) : []),
    ...(number ? [`record-near:${series}:${number}`] : []),
  ];
}
