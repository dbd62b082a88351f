import { collapseWhitespace, truncate } from '../text.ts';

/** A decision as a rule found it in one commit message or doc passage. */
export interface Statement {
  form: 'reasoned' | 'revert' | 'breaking';
  /** What was decided. */
  title: string;
  /** The decision in context. */
  text: string;
  /** An exact substring of the input. Null only for a revert or breaking change that gives no reason. */
  reason: string | null;
  /** Alternatives that were turned down, as short phrases. */
  rejected: string[];
  /** Exact substrings of the input, the reason first. Never empty. */
  quotes: string[];
  /** 4-5 for lasting, project-wide choices and rules that the code does not reveal, 1-2 for local fixes. */
  importance: number;
}

const LONGEST_TITLE = 120;
export const LONGEST_TEXT = 600;

export function asTitle(text: string): string {
  return truncate(collapseWhitespace(text).replace(/(?<!\.)[.:。]$/, ''), LONGEST_TITLE);
}

/** The reason, whole, after as much of what leads up to it as fits. */
export function inContext(lead: string[], reason: string): string {
  const why = collapseWhitespace(reason);
  const room = LONGEST_TEXT - why.length - 1;
  const before = collapseWhitespace(lead.filter((part) => !reason.includes(part)).join(' '));
  return before.includes(why) ? truncate(before, LONGEST_TEXT) : `${truncate(before, room)} ${why}`.trim();
}
