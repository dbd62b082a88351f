import { sourceId } from './ids.ts';
import type { Link, LinkType, Memory, Source } from './records.ts';

function linksFrom(from: string, type: LinkType, targets: string[]): Link[] {
  return [...new Set(targets)].map((to) => ({ from, type, to }));
}

/** A glob is filed under the folder that it starts from, and `.` is the top. */
function fixedPartOf(path: string): string {
  const segments = path.split('/');
  const firstPattern = segments.findIndex((segment) => /[*?{]/.test(segment));
  return firstPattern < 0 ? path : segments.slice(0, firstPattern).join('/') || '.';
}

/** The edges that start at a record. Stores keep them, so that they can be walked backwards. */
export function linksOf(record: Source | Memory): Link[] {
  if ('ref' in record) {
    const closed = record.mentions.filter((mention) => mention.relation === 'closes').flatMap(({ targets }) => targets);
    return [...linksFrom(record.id, 'touches', record.paths), ...linksFrom(record.id, 'closes', closed.map(sourceId))];
  }
  const paths = record.anchors.map((anchor) => fixedPartOf(anchor.path));
  return [
    ...linksFrom(record.id, 'evidence', record.sources.map(sourceId)),
    ...linksFrom(record.id, 'about', paths),
    ...linksFrom(record.id, 'superseded-by', record.supersededBy ? [record.supersededBy] : []),
  ];
}
