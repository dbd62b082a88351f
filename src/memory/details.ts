import { placeText } from './conditions/condition.ts';
import { type Item, isMemory } from './items.ts';
import { shortRef } from './sources/names.ts';
import { collapseWhitespace, truncate } from './text.ts';
import { attribution, headline, type Styles } from './wording.ts';

export const DEPTHS = ['abstract', 'outline', 'full', 'trace'] as const;
export type Depth = (typeof DEPTHS)[number];

export interface Details extends Item {
  /** For a memory, those that it superseded. For a raw source, the memories that cite it. */
  related: Item[];
  /** References of the commits, pull requests, issues and comments that its sources are linked to. */
  linked: string[];
  /** At depth `trace`: the raw sources that are still there. */
  trace?: Item[];
}

const LISTED = 12;

function field(name: string, values: (string | null | undefined)[], styles: Styles): string[] {
  const given = values.filter(Boolean);
  const more = given.length > LISTED ? `, and ${given.length - LISTED} more` : '';
  return given.length > 0
    ? [`${styles.faint(`${name}:`)} ${collapseWhitespace(given.slice(0, LISTED).join(', '))}${more}`]
    : [];
}

function quoted(text: string): string {
  return text.replace(/^/gm, '> ');
}

function proposalText({ type, successor, note, actor }: Item['proposals'][number]): string {
  const action = type === 'forgetting-proposed' ? 'forget this' : `supersede this by [${successor}]`;
  return `${actor.origin} ${actor.name} proposes to ${action}${note ? ` (${note})` : ''}`;
}

function outline(item: Details, styles: Styles): string[] {
  return [
    ...field('Why', [item.reason], styles),
    ...field('Rejected', item.rejected, styles),
    ...field('Grounds', [item.grounds], styles),
    ...field('Premises', item.premises ?? [], styles),
    ...field('Rules', item.rules ?? [], styles),
    ...field('Proposed', item.proposals.map(proposalText), styles),
    ...field('Sources', item.sources.length > 0 ? item.sources : [attribution(item)], styles),
    ...field('Linked', item.linked.map(shortRef), styles),
    ...field('About', item.anchors.map(placeText), styles),
    ...field(
      isMemory(item) ? 'Replaces' : 'Evidence for',
      item.related.map(({ id }) => `[${id}]`),
      styles,
    ),
  ];
}

function full(item: Details, styles: Styles): string[] {
  const text = collapseWhitespace(item.text);
  const quotes = item.evidence.filter(
    ({ quote }) => !text.includes(collapseWhitespace(quote)) && collapseWhitespace(quote) !== item.reason,
  );
  return [
    ...field('Author', [item.sources.length > 0 ? item.author : null], styles),
    ...field('Branch', [item.branch], styles),
    ...field('Tags', item.tags, styles),
    ...field('Code', isMemory(item) ? item.codeTerms : [], styles),
    ...quotes.flatMap(({ source, quote }) => [styles.faint(`From ${source}:`), quoted(quote)]),
  ];
}

/** Each depth adds to the one before, and says how to go on. */
export function detailsText(item: Details, depth: Depth, styles: Styles): string {
  const rung = DEPTHS.indexOf(depth);
  const text = rung >= 2 ? item.text : truncate(collapseWhitespace(item.text), rung === 0 ? 120 : 300);
  const deeper = isMemory(item) && item.sources.length > 0 ? DEPTHS[rung + 1] : DEPTHS.slice(0, 3)[rung + 1];
  return [
    headline(item, styles),
    ...(text === item.title ? [] : [quoted(text)]),
    ...(rung >= 1 ? outline(item, styles) : []),
    ...(rung >= 2 ? full(item, styles) : []),
    ...(item.trace ?? []).flatMap((source) => ['', styles.faint(`${source.sources[0]}:`), quoted(source.text)]),
    ...(deeper ? [styles.faint(`More at depth ${deeper}.`)] : []),
  ].join('\n');
}
