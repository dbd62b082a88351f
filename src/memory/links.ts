import { shortName } from './code/symbols.ts';
import { unique } from './collections.ts';
import { errorSignature, sourceId } from './ids.ts';
import type { Link, LinkType, Memory, Place, Source, Verdict } from './records.ts';
import { withoutPart } from './sources/names.ts';

function linksFrom(from: string, type: LinkType, targets: string[]): Link[] {
  return [...new Set(targets)].map((to) => ({ from, type, to }));
}

/** A glob is filed under the folder that it starts from, and `.` is the top. */
function fixedPartOf(path: string): string {
  const segments = path.split('/');
  const firstPattern = segments.findIndex((segment) => /[*?{]/.test(segment));
  return firstPattern < 0 ? path : segments.slice(0, firstPattern).join('/') || '.';
}

/** The path itself, then each folder above it, then the top. */
export function enclosing(path: string): string[] {
  const segments = path.split('/');
  return [...segments.map((_, index) => segments.slice(0, segments.length - index).join('/')), '.'];
}

export function symbolKey(name: string): string {
  return `::${shortName(name)}`;
}

function anchorKeys({ path, symbol }: Place): string[] {
  return [fixedPartOf(path), ...(symbol ? [symbolKey(symbol)] : [])];
}

export function traceKey(path: string): string {
  return `~${path}`;
}

/** The key of the verdicts that any change may affect. */
export const EVERYWHERE = '~';

/** The keys under which a store files a verdict: its paths, and the short names of its symbols. */
export function placeKeysOf({ anchors, traced, isGlobal }: Verdict): string[] {
  return unique([
    ...anchors.flatMap(anchorKeys),
    ...(traced && !traced.isUnmerged ? traced.trace.lines.map(({ path }) => traceKey(path)) : []),
    ...(isGlobal ? [EVERYWHERE] : []),
  ]);
}

/** The edges that start at a record. Stores keep them, so that they can be walked backwards. */
export function linksOf(record: Source | Memory): Link[] {
  if ('ref' in record) {
    const mentioned = (type: 'closes' | 'merges' | 'made'): Link[] =>
      linksFrom(
        record.id,
        type,
        record.mentions.flatMap(({ relation, targets }) => (relation === type ? targets.map(sourceId) : [])),
      );
    const thread = record.kind === 'doc' ? record.ref : withoutPart(record.ref);
    const errors =
      record.turn?.steps.flatMap((step) => (step.type === 'ran' && step.failed && step.output) || []) ?? [];
    return [
      ...linksFrom(record.id, 'touches', record.paths),
      ...mentioned('closes'),
      ...mentioned('merges'),
      ...mentioned('made'),
      ...linksFrom(
        record.id,
        'names',
        record.turn ? record.codeTerms.filter((term) => !term.includes('/')).map(symbolKey) : [],
      ),
      ...linksFrom(
        record.id,
        'failed-with',
        errors.map((error) => `!${errorSignature(error)}`),
      ),
      ...linksFrom(record.id, 'comments-on', thread === record.ref ? [] : [sourceId(thread)]),
    ];
  }
  const paths = record.anchors.flatMap(anchorKeys);
  return [
    ...linksFrom(record.id, 'evidence', record.sources.map(sourceId)),
    ...linksFrom(record.id, 'about', paths),
    ...linksFrom(record.id, 'conflicts', record.conflictsWith),
    ...linksFrom(record.id, 'superseded-by', record.supersededBy ? [record.supersededBy] : []),
  ];
}

/** A verdict counts for more where its first anchor is, which holds most of a decision's change. */
export function rankAt(key: string, { rank = 0, anchors: [main] }: Verdict): number {
  return rank + (main && anchorKeys(main).includes(key) ? 10 : 0);
}
