import { parseCommitMessage } from '../extraction/commit-message.ts';
import { shortHash } from '../ids.ts';
import type { Source } from '../records.ts';
import { estimateTokens, truncate } from '../text.ts';
import { isOpeningPost, valueOfReading } from './candidates.ts';

export interface Part {
  source: Source;
  /** What the model is shown of it. */
  text: string;
  /** It can be quoted, but gets no decision of its own. */
  isContext: boolean;
}

/** Sources that are read together: a pull request with its commits and issues, a record's sections, or one alone. */
export interface Unit {
  parts: Part[];
}

const LONGEST_MESSAGE = 700;
const LONGEST_PASSAGE = 1500;
const CONTEXT_LENGTH = 5000;

export const MOST_UNITS_A_CALL = 60;
export const MOST_TOKENS_A_CALL = 16_000;

/** A long text is cut to its start, and to the reason that the rules found further on. */
function shownText(source: Source): string {
  if (source.turn)
    return `${source.turn.prompting && `Agent: ${source.turn.prompting}\n`}Person: ${truncate(source.text, LONGEST_PASSAGE)}`;
  const isMessage = source.kind === 'commit' || isOpeningPost(source);
  const { subject, body } = isMessage
    ? parseCommitMessage(source.text)
    : { subject: source.kind === 'doc' ? source.title : '', body: source.text };
  const head = truncate(
    `${subject}\n${body}`
      .trim()
      .replace(/\n{2,}/g, '\n')
      .replace(/[ \t]{2,}/g, ' '),
    source.kind === 'commit' ? LONGEST_MESSAGE : LONGEST_PASSAGE,
  );
  const reason = (source.reading ? source.reading.ruleFinding : source.finding)?.reason;
  const isCutOff =
    reason && head.endsWith('…') && source.role !== 'record' && !head.replace(/\s+/g, ' ').includes(reason);
  return isCutOff ? `${head}\n${reason}` : head;
}

/** Of a long discussion the start and the end are kept, as the end is where it is settled. */
function fitting(context: Part[]): Part[] {
  const kept = new Set<Part>();
  let room = CONTEXT_LENGTH;
  for (const part of [...context.slice(0, 2), ...context.slice(2).reverse()]) {
    room -= part.text.length;
    if (room < 0) break;
    kept.add(part);
  }
  return context.filter((part) => kept.has(part));
}

/** `members` can each get a decision, if they are worth reading. The rest is context, in the order of writing. */
export function unitOf(members: Source[], context: Source[] = []): Unit {
  const partOf = (source: Source, isContext: boolean): Part => ({ source, text: shownText(source), isContext });
  const [read, skipped] = [
    members.filter((source) => valueOfReading(source) > 0),
    members.filter((source) => valueOfReading(source) === 0),
  ];
  const background = [...skipped, ...context]
    .filter(({ presence }) => presence === 'present')
    .map((source) => partOf(source, true));
  return { parts: read.length > 0 ? [...read.map((source) => partOf(source, false)), ...fitting(background)] : [] };
}

export function membersOf({ parts }: Unit): Source[] {
  return parts.filter(({ isContext }) => !isContext).map(({ source }) => source);
}

/** The same content, prompt and model give the same key, under whatever reference. */
export function readingKey(unit: Unit, source: Source, recipe: string): string {
  const position = unit.parts.findIndex((part) => part.source.id === source.id);
  return shortHash(recipe, String(position), ...unit.parts.map(({ text }) => text));
}

export function tokensOf({ parts }: Unit): number {
  return parts.reduce((sum, { text }) => sum + estimateTokens(text) + 12, 0);
}

/** Fills calls in order. What outsiders wrote never shares a call with the project's own decisions. */
export function packCalls(
  units: Unit[],
  mostTokens: number,
  mostUnits: (unit: Unit) => number = () => MOST_UNITS_A_CALL,
): Unit[][] {
  const calls: Unit[][] = [];
  const open = new Map<string, { units: Unit[]; tokens: number; members: number }>();
  for (const unit of units) {
    const [tokens, members, most] = [tokensOf(unit), membersOf(unit), mostUnits(unit)];
    const kind = `${most} ${members.every(({ trusted }) => trusted)} ${unit.parts.every(({ source }) => source.trusted)}`;
    let call = open.get(kind);
    if (!call || call.tokens + tokens > mostTokens || call.members + members.length > most) {
      call = { units: [], tokens: 0, members: 0 };
      open.set(kind, call);
      calls.push(call.units);
    }
    call.units.push(unit);
    call.tokens += tokens;
    call.members += members.length;
  }
  return calls;
}
