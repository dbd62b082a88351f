import { type Item, isMemory } from './items.ts';
import { layerOf } from './ports.ts';
import { BY_AGENT } from './sessions/names.ts';
import { shortRef, withoutPart } from './sources/names.ts';
import { collapseWhitespace, truncate } from './text.ts';

/** Lets a terminal colour the parts of a line. */
export interface Styles {
  id(text: string): string;
  title(text: string): string;
  warning(text: string): string;
  faint(text: string): string;
}

export const PLAIN: Styles = { id: String, title: String, warning: String, faint: String };

const LONGEST_TITLE = 140;
const LONGEST_EXCERPT = 200;

/** Who or what says so. An agent's note is always marked as an agent's. */
export function attribution(item: Item): string {
  if (layerOf(item) === 'asserted')
    return item.origin === 'agent' ? `noted by agent ${item.author}` : `said by ${item.author}`;
  const [first = ''] = item.sources;
  if (item.tags.includes(BY_AGENT)) return `noted by agent ${item.author}`;
  if (first.startsWith('session:') && isMemory(item)) return `said by ${item.author ?? 'a person'} in a session`;
  return shortRef(withoutPart(first)) + (item.trusted ? '' : ', unreviewed');
}

export function statusLabel(item: Item): string | null {
  if (item.closed && item.status !== 'superseded') return 'closed';
  if (item.conflictsWith.length > 0)
    return `${item.status}, conflicts with ${item.conflictsWith.map((id) => `[${id}]`).join(' ')}`;
  if (item.status === 'proposed' && item.branch) return `proposed on ${item.branch}`;
  return item.status === 'superseded' && item.supersededBy ? `superseded by [${item.supersededBy}]` : item.status;
}

export function headline(item: Item, styles: Styles): string {
  const label = statusLabel(item);
  const status = label && label !== 'current' ? styles.warning(label) : label;
  const facts = [item.kind, status, item.date.slice(0, 10)].filter(Boolean).join(', ');
  const title = truncate(collapseWhitespace(item.title), LONGEST_TITLE);
  return `${styles.id(`[${item.id}]`)} ${styles.title(title)} (${facts})`;
}

/** The text that the title does not already give. */
function beyondTitle({ title, text }: Item): string {
  const whole = collapseWhitespace(text);
  return whole.startsWith(title) ? whole.slice(title.length).replace(/^[\s.:]+/, '') : whole;
}

/** A hit in two short lines. Stored text never starts a line, so it cannot pass for another hit. */
export function hitText(item: Item, styles: Styles, excerpt: string = beyondTitle(item)): string {
  const says = isMemory(item) ? (item.reason ?? beyondTitle(item)) : excerpt;
  const detail = item.title.includes(says) ? '' : truncate(collapseWhitespace(says), LONGEST_EXCERPT);
  const quoted = detail && layerOf(item) !== 'asserted' ? `"${detail}"` : detail;
  const grounds = item.status === 'stale' && !item.closed ? styles.warning(`Stale: ${item.grounds}.`) : '';
  const parts = [grounds, quoted, styles.faint(`(${attribution(item)})`)].filter(Boolean);
  return `${headline(item, styles)}\n  ${parts.join(' ')}`;
}

/** A memory on one line, with nothing cut off. */
export function memoryLine(item: Item, withReason: boolean): string {
  const statement = layerOf(item) === 'asserted' || item.scope === 'personal' ? item.text : item.title;
  const reason = withReason && item.reason && !statement.includes(item.reason) ? item.reason : null;
  const because = item.status === 'stale' ? item.grounds : reason;
  const by = item.origin === 'agent' || item.tags.includes(BY_AGENT) ? " (an agent's note)" : '';
  return collapseWhitespace(
    `- [${item.id}] ${because ? `${statement.replace(/[.:]$/, '')}: ${because}` : statement}${by}`,
  );
}
