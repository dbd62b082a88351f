import { unique } from '../collections.ts';
import { namedCodeTerms } from '../extraction/code-terms.ts';
import { asTitle } from '../extraction/statement.ts';
import { shortHash } from '../ids.ts';
import type { SessionFacts, Source, Turn } from '../records.ts';
import { anchorsAt, withFinding } from '../sources/finding.ts';
import { agentSource, sessionFinding, sessionSource } from '../sources/session-sources.ts';
import { choicesIn } from './choices.ts';
import { asStatement, findInstruction } from './instructions.ts';
import { afterCommand, afterEdit, afterReply, type Lesson } from './lessons.ts';
import { sessionRef } from './names.ts';
import type { Entry, TranscriptHead } from './transcript.ts';

const MOST_STEPS = 60;
const MOST_PATHS = 100;
const MOST_ANCHORS = 3;
const PROMPTING_LENGTH = 400;

export type Speakers = Pick<TranscriptHead, 'host' | 'session' | 'subagent' | 'branch'> & { person: string | null };

/** The reference of a session's own source, or of a subagent's. */
export function headRef({ session, subagent }: Speakers): string {
  return sessionRef(session, subagent ?? undefined);
}

export function turnRef({ session, subagent }: Pick<Speakers, 'session' | 'subagent'>, turn: number | string): string {
  return sessionRef(session, subagent ? `${subagent}-${turn}` : turn);
}

/** Turns what happened in a session into sources: one for the session, one for each turn, and one for each lesson. */
export class Digest {
  readonly #speakers: Speakers;
  readonly #isWritten: (sentence: string) => boolean;
  readonly #sources = new Map<string, Source>();
  #facts: SessionFacts | null;
  #paths: string[];
  #turn: Source | null;

  /** It goes on from the session's stored source and last turn, if there are any. */
  constructor(speakers: Speakers, isWritten: (sentence: string) => boolean, stored: { head?: Source; turn?: Source }) {
    this.#speakers = speakers;
    this.#isWritten = isWritten;
    this.#facts = structuredClone(stored.head?.session) ?? null;
    this.#paths = stored.head?.paths ?? [];
    this.#turn = stored.turn?.turn ? structuredClone(stored.turn) : null;
  }

  /** Entries must have been cleaned. */
  take(entry: Entry): void {
    const { host, branch } = this.#speakers;
    this.#facts ??= { host, branch, started: entry.date, seen: entry.date, turns: 0, open: [], failures: [], near: [] };
    const facts = Object.assign(this.#facts, { seen: entry.date });
    if (entry.type === 'said') this.#begin(facts, entry.text, entry.date);
    else if (entry.type === 'planned') facts.open = entry.open;
    else this.#step(facts, entry);
  }

  sources(): Source[] {
    const facts = this.#facts;
    const { host, person } = this.#speakers;
    const head =
      facts &&
      sessionSource(headRef(this.#speakers), {
        title: `A session of ${host}`,
        text: '',
        date: facts.started,
        author: person,
        paths: this.#paths,
        session: facts,
      });
    return head ? [head, ...this.#sources.values()] : [];
  }

  #begin(facts: SessionFacts, text: string, date: string): Source {
    const prompting = this.#turn?.turn?.reply.slice(-PROMPTING_LENGTH).toWellFormed() ?? '';
    const turn: Turn = { number: ++facts.turns, prompting, near: facts.near, steps: [], reply: '' };
    facts.failures = facts.failures.filter(({ isFixed }) => !isFixed);
    const source = sessionSource(turnRef(this.#speakers, turn.number), {
      text,
      date,
      author: this.#speakers.person,
      codeTerms: namedCodeTerms(text),
      turn,
    });
    this.#turn = this.#withInstruction(source, turn);
    this.#sources.set(source.ref, this.#turn);
    return this.#turn;
  }

  /** It is about the files that the agent had just worked on, and any that it names. */
  #withInstruction(source: Source, { near }: Turn): Source {
    const instruction = findInstruction(source.text, this.#isWritten);
    if (!instruction) return source;
    const text = asStatement(instruction.sentences);
    const { names, mentions, rejected } = choicesIn(text, this.#speakers.session);
    const evidence = instruction.sentences.map((quote) => ({ source: source.ref, quote }));
    const finding = sessionFinding(source, instruction.kind, { text, rejected, evidence, anchors: anchorsAt(near) });
    return withFinding({ ...source, names: [...source.names, ...names], mentions }, finding);
  }

  #step(facts: SessionFacts, entry: Entry & { type: 'replied' | 'ran' | 'read' | 'edited' | 'compacted' }): void {
    const source = this.#turn ?? this.#begin(facts, '', entry.date);
    const { turn } = source;
    if (!turn) return;
    this.#sources.set(source.ref, source);
    const learn = ({ open, lesson }: { open: SessionFacts['failures']; lesson?: Lesson }): void => {
      facts.failures = open;
      if (lesson) this.#addLesson(source, lesson, entry.date);
    };
    if (entry.type === 'replied') {
      Object.assign(turn, { reply: entry.text, replied: entry.date });
      learn(afterReply(facts.failures, entry.text));
      return;
    }
    const isRepeat = 'path' in entry && turn.steps.some((step) => step.type === entry.type && step.path === entry.path);
    if (!isRepeat) turn.steps = [...turn.steps.slice(1 - MOST_STEPS), entry];
    if (entry.type === 'ran') learn(afterCommand(facts.failures, entry));
    if (entry.type === 'read' && source.paths.length === 0) facts.near = [entry.path];
    if (entry.type !== 'edited') return;
    facts.failures = afterEdit(facts.failures, entry.path);
    source.paths = unique([...source.paths, entry.path]).slice(0, MOST_PATHS);
    facts.near = source.paths.slice(-MOST_ANCHORS);
    this.#paths = unique([...this.#paths, entry.path]).slice(-MOST_PATHS);
  }

  #addLesson(turn: Source, { title, text, paths }: Lesson, date: string): void {
    const ref = `${turn.ref}-lesson-${shortHash(text).slice(0, 6)}`;
    this.#sources.set(
      ref,
      agentSource(ref, 'lesson', { title: asTitle(title), text, paths, date, author: this.#speakers.host }),
    );
  }
}
