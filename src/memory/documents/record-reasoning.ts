import { unique } from '../collections.ts';
import { rejectedAlternatives } from '../extraction/alternatives.ts';
import { clipReason, EXPLAINS, GIVES_CAUSE, quoteReason, strongest, weigh } from '../extraction/reasons.ts';
import { proseSentences } from '../extraction/sentences.ts';
import { truncate } from '../text.ts';
import { type Division, textOf, withDescendants, withoutMarkup } from './outline.ts';
import { proseLines } from './record-fields.ts';

export const DECISION_TITLE =
  /^(?:[\d.]+ )?(?:(?:the |final |our )?decisions?(?: outcome| made| taken)?|outcome|resolution|entscheidung|décision|decisión|decisão|решение|决策|决定|決定(?:事項)?|결정):?$/i;
export const CONTEXT_TITLE =
  /^(?:[\d.]+ )?(?:context|background|problem|kontext|contexte|contexto|контекст|背景|コンテキスト|배경)/i;
const PROPOSAL_TITLE = /^(?:[\d.]+ )?(?:what|proposal|(?:proposed|chosen) \w+|solution|summary|abstract|tl;? ?dr):?$/i;
const REASON_TITLE = /^(?:[\d.]+ )?(?:rationale|reason(?:s|ing)?|justification|why|motivation|begründung|理由)\b/i;
const OPTIONS_TITLE =
  /^(?:[\d.]+ )?(?:(?:considered|rejected|other|possible) )?(?:alternatives?|options)(?: considered| approaches| solutions)?:?$/i;
const INLINE_FIELD =
  /^[-*\s]{0,4}(decision|rationale|reason|why|context)[*\s]{0,2}:[*\s]{0,3}(\S.*(?:\n(?![-*]|\w+:).+)*)/gim;

const MOST_OPTIONS = 6;
const LONGEST_SEARCHED = 8000;

/** What a record decides and why. Both are exact substrings of it. */
export interface Reasoning {
  decision: string | null;
  reason: string | null;
  rejected: string[];
}

/** The first paragraph that says something, with the list that it introduces. */
function opening(text: string): string | null {
  const sentences = proseSentences(text).filter(
    (each) => each.text.length > 12 && !/^\W{0,2}(?:status|date|deciders?|authors?|owner)\W{0,2}:/i.test(each.text),
  );
  const [first] = sentences;
  if (!first) return null;
  const introduces = text[first.block.end - 1] === ':';
  const next = sentences.find(({ block }) => block !== first.block)?.block;
  const taken = sentences.filter(
    ({ block, end }) =>
      (block === first.block || (introduces && (block.kind === 'item' || block === next))) &&
      (end - first.start <= 400 || (introduces && block === next)),
  );
  return clipReason(text.slice(first.start, (taken.at(-1) ?? first).end));
}

function explanation(text: string, enough: number = EXPLAINS): string | null {
  const sentences = weigh(proseSentences(text));
  const best = strongest(sentences);
  return (sentences[best]?.strength ?? 0) >= enough ? quoteReason(text, sentences, best) : null;
}

function firstOf(texts: string[], find: (text: string) => string | null): string | null {
  for (const text of texts) {
    const found = find(text);
    if (found) return found;
  }
  return null;
}

/** The options that the record lists, less the one that it chose. With no way to tell which that is, none. */
function losingOptions([list, ...nested]: Division[], decision: string): string[] {
  if (!list) return [];
  const headed = nested.filter(({ level }) => level === list.level + 1).map(({ title }) => title);
  const listed = proseLines(list).flatMap((line) => /^(?:[-*+]|\d+\.) +(.+)/.exec(line)?.[1] ?? []);
  const options = (headed.length > 0 ? headed : listed)
    .map((option) =>
      truncate(
        withoutMarkup(option)
          .replace(/^(?:option|alternative) \w{1,2}\W+/i, '')
          .split(/: | [-–—] |\. /)[0] ?? '',
        80,
      ),
    )
    .filter((option) => option.length > 1 && !/^(?:pros?|cons?|good|bad)\b/i.test(option));
  const chosen =
    withoutMarkup(decision)
      .toLowerCase()
      .split(/\b(?:because|instead of|rather than|over)\b/)[0] ?? '';
  const losers = options.filter((option) => !chosen.includes(option.toLowerCase().replace(/ \(.*|[….]$/, '')));
  return losers.length < options.length || /alternative|rejected|other/i.test(list.title) ? losers : [];
}

export function readReasoning(text: string, divisions: Division[]): Reasoning {
  const under = (title: RegExp): Division[] => {
    const index = divisions.findIndex((division) => title.test(division.title));
    return index < 0 ? [] : withDescendants(divisions, index);
  };
  const bodies = (within: Division[]): string[] =>
    within.map(({ lines }) =>
      textOf(
        text,
        lines.slice(
          Math.max(
            0,
            lines.findIndex((line) => line.kind !== 'comment' && line.text.trim()),
          ),
        ),
      ).slice(0, LONGEST_SEARCHED),
    );
  const whole = bodies(divisions);
  const inline = [...whole.slice(0, 2).join('\n\n').matchAll(INLINE_FIELD)];
  const written = (name: RegExp): string[] =>
    inline.flatMap(([, label = '', value = '']) => (name.test(label) ? [value] : []));

  const decided = [...bodies(under(DECISION_TITLE)), ...written(/decision/i), ...bodies(under(PROPOSAL_TITLE))];
  const reasons = [...bodies(under(REASON_TITLE)), ...written(/rationale|reason|why/i)];
  const context = [...bodies(under(CONTEXT_TITLE)), ...written(/context/i)];
  const decision = firstOf(decided, opening);
  const reason =
    firstOf(reasons, (body) => explanation(body) ?? opening(body)) ??
    firstOf(decided, (body) => explanation(body, GIVES_CAUSE)) ??
    firstOf([...context, ...decided], explanation) ??
    firstOf(context, opening) ??
    firstOf(whole, explanation);
  const rejected = [
    ...losingOptions(under(OPTIONS_TITLE), decision ?? ''),
    ...rejectedAlternatives(decision ? [decision] : []),
  ];
  return { decision, reason, rejected: unique(rejected).slice(0, MOST_OPTIONS) };
}
