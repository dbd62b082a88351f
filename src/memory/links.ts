import { sourceId } from './ids.ts';
import type { Link, LinkType, Memory, Source } from './records.ts';

function linksFrom(from: string, type: LinkType, targets: string[]): Link[] {
  return [...new Set(targets)].map((to) => ({ from, type, to }));
}

/** The edges that start at a record. Stores keep them, so that they can be walked backwards. */
export function linksOf(record: Source | Memory): Link[] {
  if ('ref' in record) {
    const closed = record.mentions.filter((mention) => mention.relation === 'closes').flatMap(({ targets }) => targets);
    return [...linksFrom(record.id, 'touches', record.paths), ...linksFrom(record.id, 'closes', closed.map(sourceId))];
  }
  const paths = record.anchors.map((anchor) => anchor.path);
  return [
    ...linksFrom(record.id, 'evidence', record.sources.map(sourceId)),
    ...linksFrom(record.id, 'about', paths),
    ...linksFrom(record.id, 'superseded-by', record.supersededBy ? [record.supersededBy] : []),
  ];
}
