import { shortHash } from '../ids.ts';
import type { Mention } from '../records.ts';
import { tokenize } from '../search/tokenize.ts';

const THING = String.raw`(?:(?:the|a|an) )?\x60?([\w@][\w@./+#-]*[\w+#])\x60?`;
const CHOSEN = new RegExp(
  String.raw`(?<!(?:never|n.t|not|ever|longer) )\b(?:use|go with|switch to|stick with|prefer|adopt|decided on) ${THING}`,
  'gi',
);
const REFUSED = new RegExp(
  `(?:(?:never|n.t|not|no longer) (?:ever )?use|stop using|instead of|rather than|, not) ${THING}`,
  'gi',
);
const PURPOSE =
  /\b(?:for|in|as|when) (?!(?:this|our) (?:repo|project|code))([^,.;:]+?)(?= because| since| so | instead| rather|[,.;:]|$)/i;

function thingsIn(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, thing = '']) => thing.toLowerCase());
}

/**
 * A statement replaces an earlier one only if it rules out what that one chose, or chooses what it ruled out, for the same purpose.
 * Within one session, to give no purpose means the one just spoken of.
 */
export function choicesIn(
  statement: string,
  session: string,
): { names: string[]; mentions: Mention[]; rejected: string[] } {
  const purpose = tokenize(PURPOSE.exec(statement)?.[1] ?? '')
    .sort()
    .join(' ');
  const name = (...parts: string[]): string => `choice:${shortHash(...parts)}`;
  const rejected = [...new Set(thingsIn(statement, REFUSED))];
  const chosen = thingsIn(statement, CHOSEN);
  const namesOf = (stance: string, things: string[]): string[] =>
    things.flatMap((thing) => [name(stance, thing, purpose), name(stance, thing, 'session', session)]);
  const targetsOf = (stance: string, things: string[]): string[] =>
    namesOf(stance, things).filter((_, index) => !purpose || index % 2 === 0);
  return {
    names: [...namesOf('for', chosen), ...namesOf('against', rejected)],
    mentions: [...targetsOf('for', rejected), ...targetsOf('against', chosen)].map((target) => ({
      relation: 'supersedes',
      targets: [target],
    })),
    rejected,
  };
}
