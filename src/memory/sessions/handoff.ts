import { splitSentences } from '../extraction/sentences.ts';
import { wordingHash } from '../ids.ts';
import type { Source } from '../records.ts';
import { agentSource } from '../sources/session-sources.ts';
import { collapseWhitespace, truncate } from '../text.ts';
import { findInstruction } from './instructions.ts';
import { sessionOf, sessionRef } from './names.ts';

export const MOST_THREADS = 6;
const MOST_FILES = 5;
/** "Yes, go on" asks for nothing by itself. */
const SHORTEST_REQUEST = 20;

const OPEN_LIST =
  /\b(?:next steps|remaining(?: work)?|still to do|left to do|to-?dos?|follow-?ups?|open items)[:*]*[ \t]*\n+((?:[ \t]*(?:[-*]|\d+[.)]) .+\n?)+)/i;
const STILL_OPEN =
  /\b(?:still (?:needs?|ha(?:ve|s)) to|remains? to be|ha(?:ve|s) yet to|(?:is|are) still (?:missing|failing|open))\b/i;

export interface Handoff {
  summary: string;
  threads: string[];
}

export function handoffRef(session: string): string {
  return sessionRef(session, 'handoff');
}

function gist(text: string, longest: number): string {
  const sentences = splitSentences(text)
    .map(collapseWhitespace)
    .filter((sentence, index) => index === 0 || !sentence.endsWith(':'));
  const [first = ''] = sentences;
  return truncate(
    first.length < SHORTEST_REQUEST ? sentences.slice(0, text.includes('\n') ? 1 : 2).join(' ') : first,
    longest,
  );
}

/** What a last message leaves open: a list under a heading that says so, or a sentence that does. */
function threadsIn(reply: string): string[] {
  const listed = OPEN_LIST.exec(reply)?.[1]?.match(/(?<=^\s*(?:[-*]|\d+[.)]) ).+/gm) ?? [];
  const said = splitSentences(reply).filter((sentence) => STILL_OPEN.test(sentence));
  return (listed.length > 0 ? listed : said).map((text) => truncate(collapseWhitespace(text), 200));
}

/** From the request, the files, the open to-dos and the last message. `turns` are the last ones, in order. */
export function plainHandoff({ paths, session }: Source, turns: Source[]): Handoff {
  const asked = turns.filter(({ text }) => text);
  const request =
    asked.findLast(({ text }) => text.length >= SHORTEST_REQUEST && !findInstruction(text, () => false)) ?? asked[0];
  const reply = turns.findLast(({ turn }) => turn?.reply)?.turn?.reply;
  const more = paths.length > MOST_FILES ? ` and ${paths.length - MOST_FILES} more` : '';
  const sentences = [
    request && `Asked: "${gist(request.text, 170)}"`,
    paths.length > 0 &&
      `Edited ${truncate(paths.slice(-MOST_FILES).join(', '), 170)}${more}${session?.branch ? ` on ${truncate(session.branch, 40)}` : ''}.`,
    reply && `Last said: "${gist(reply, 170)}"`,
  ];
  return {
    summary: sentences.filter(Boolean).join(' '),
    threads: (session?.open.length ? session.open : threadsIn(reply ?? '')).slice(0, MOST_THREADS),
  };
}

/** Each thread is a memory of its own, so that a later session can close it. */
export function handoffSources(head: Source, { summary, threads }: Handoff, origin: 'rule' | 'model'): Source[] {
  const session = sessionOf(head.ref) ?? '';
  const facts = { date: head.session?.seen ?? head.date, author: head.session?.host ?? null };
  const finding = { origin, codeTerms: [] };
  return [
    agentSource(handoffRef(session), 'handoff', { ...facts, text: summary }, finding),
    ...threads.map((text) =>
      agentSource(sessionRef(session, `thread-${wordingHash(text)}`), 'followup', { ...facts, text }, finding),
    ),
  ];
}

export function isHandoffSource({ finding }: Source): boolean {
  return finding?.kind === 'handoff' || finding?.kind === 'followup';
}
