import { unique } from '../collections.ts';
import { shortHash } from '../ids.ts';
import type { Finding, Mention, Source } from '../records.ts';
import { isWordingName, quoteName, statementName } from '../sources/names.ts';

export function readingName(key: string): string {
  return `read:${key}`;
}

/** The source as the rules alone left it. */
function unread({ reading, ...source }: Source): Source {
  if (!reading) return source;
  const added = new Set(reading.names);
  return {
    ...source,
    finding: reading.ruleFinding,
    names: source.names.filter((name) => !added.has(name)),
    mentions: source.mentions.filter(({ targets }) => !targets.some((target) => added.has(target))),
  };
}

/**
 * Lays a model's finding over the rules'. Where the model saw no decision, a plain one of the rules stays, so that its
 * id still leads somewhere, but is doubted. Records, reverts and breaking changes are decisions whatever it says.
 */
export function withReading(given: Source, key: string, found: Finding | null | 'ungrounded'): Source {
  const source = unread(given);
  const ruleFinding = source.finding;
  const modelFinding = found === 'ungrounded' ? null : found;
  const isDoubted = found === null && ruleFinding?.form === 'reasoned';
  const finding = modelFinding ?? (isDoubted ? { ...ruleFinding, importance: 1, isDoubted } : ruleFinding);
  const own = modelFinding ? [statementName(modelFinding), ...modelFinding.evidence.map(quoteName)] : [];
  const names = [readingName(key), ...own].filter((name) => !source.names.includes(name));
  return {
    ...source,
    finding,
    names: [...source.names, ...names],
    mentions: [
      ...source.mentions,
      ...names.filter(isWordingName).map((name): Mention => ({ relation: 'repeats', targets: [name] })),
    ],
    reading: { key, found, ruleFinding, names },
  };
}

/** Notes a model's verdict on how this source's decision relates to an earlier one. */
export function withJudgement(source: Source, relation: Mention['relation'], earlier: Finding): Source {
  const target = statementName(earlier);
  const others = source.mentions.filter(({ judged, targets }) => !judged || targets[0] !== target);
  const judged = source.finding ? statementName(source.finding) : '';
  return { ...source, mentions: [...others, { relation, targets: [target], judged }] };
}

/** A source that is read again keeps what a model was paid for, as long as it still says the same. */
export function withModelWorkOf(stored: Source | undefined, next: Source): Source {
  if (stored?.presence !== 'present' || next.presence !== 'present' || next.reading) return next;
  const digest = ({ text }: Source, rule: Finding | null): string =>
    shortHash(text, JSON.stringify([rule?.stage, rule?.withdrawn, rule?.form === 'record' && rule]));
  const { reading } = stored;
  const isSame = reading && digest(stored, reading.ruleFinding) === digest(next, next.finding);
  const read = isSame ? withReading(next, reading.key, reading.found) : next;
  const statement = read.finding && statementName(read.finding);
  const judgements = stored.mentions.filter(({ judged }) => judged && judged === statement);
  return judgements.length > 0
    ? { ...read, mentions: unique([...read.mentions.filter(({ judged }) => !judged), ...judgements]) }
    : read;
}
