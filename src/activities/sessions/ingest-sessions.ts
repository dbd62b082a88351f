import { findTranscripts, transcriptRoots } from '../../adapters/agents/transcripts/find.ts';
import { readHead, readPart } from '../../adapters/agents/transcripts/read.ts';
import { userName } from '../../adapters/git/user.ts';
import type { Batch } from '../../memory/build.ts';
import { sortBy } from '../../memory/collections.ts';
import { BrainError, messageOf } from '../../memory/errors.ts';
import { shortHash } from '../../memory/ids.ts';
import { hasTranscripts } from '../../memory/sessions/hosts.ts';
import { ago, DAY_MS } from '../../memory/sessions/journal.ts';
import type { Entry, TranscriptCursor } from '../../memory/sessions/transcript.ts';
import type { ProjectContext } from '../context.ts';
import { type Failures, recordFailures } from '../failures.ts';
import { absorb, type Background, backgroundOf } from './absorb.ts';
import { ingestAgentNotes } from './agent-notes.ts';
import { captureTest } from './gaps.ts';
import { writeHandoffs } from './handoffs.ts';
import { topFinder } from './ownership.ts';

/** A full build changes it, and so has every transcript read again. */
export const TRANSCRIPTS_ROUND = 'transcripts-round';

const BYTES_A_PART = 16 * 1024 * 1024;
const PARTS_A_BATCH = 32;

/** A file as it was when it was last read to its end, and how far that was. Another project's has no cursor. */
interface Progress {
  round: string;
  stamp: string | null;
  cursor: TranscriptCursor | null;
}

interface Reading {
  context: ProjectContext;
  background(): Promise<Background>;
  person(): Promise<string | null>;
  isCaptured(entry: Entry): boolean;
}

function keyOf(file: string): string {
  return `transcript:${shortHash(file)}`;
}

/** Reads the next part of a transcript. Gives how many sources were new, and whether it is another project's or at its end. */
async function readNextPart(
  reading: Reading,
  topOf: ReturnType<typeof topFinder>,
  file: string,
  now: Progress,
): Promise<{ sources: number; next: Progress; isOurs: boolean }> {
  const head = await readHead(file);
  const top = head && (await topOf(file, head));
  if (!head || !top) return { sources: 0, next: now, isOurs: false };
  const { entries, cursor, isAtEnd } = await readPart(file, head, now.cursor, BYTES_A_PART);
  const next = { ...now, cursor, stamp: isAtEnd ? now.stamp : null };
  const sources = await absorb(reading.context, await reading.background(), {
    speakers: { ...head, person: await reading.person() },
    top,
    folder: head.folder,
    entries: entries.filter(reading.isCaptured),
    isFromStart: !now.cursor || cursor.offset < now.cursor.offset,
    state: { [keyOf(file)]: next },
  });
  return { sources, next, isOurs: true };
}

/** For the hosts whose transcripts cannot be read, what their hooks saw stands in. */
async function ingestJournal({ context, background, person }: Reading): Promise<number> {
  const { store, repository, settings } = context;
  const journal = context.journal?.(true);
  let sources = 0;
  for (const { id, host, branch } of journal
    ?.sessions(ago(settings.keepDays * DAY_MS))
    .filter((each) => !hasTranscripts(each.host)) ?? []) {
    const key = `observed:${shortHash(id)}`;
    const after = (await store.state<number>(key)) ?? 0;
    const observations = journal?.observations(id, after) ?? [];
    const entries = observations.flatMap(({ row: _row, session: _session, ...entry }) =>
      entry.type === 'told' || entry.type === 'cited' ? [] : [entry as Entry],
    );
    if (entries.length === 0) continue;
    const speakers = { host, session: id, subagent: null, branch, person: await person() };
    const top = repository.directory;
    sources += await absorb(context, await background(), {
      speakers,
      top,
      folder: top,
      entries,
      isFromStart: false,
      state: { [key]: observations.at(-1)?.row },
    });
  }
  return sources;
}

async function readingOf(context: ProjectContext): Promise<Reading> {
  const wasCapturing = await captureTest(context.store);
  let background: Promise<Background> | undefined;
  let person: Promise<string | null> | undefined;
  return {
    context,
    background: () => (background ??= backgroundOf(context)),
    person: () => (person ??= context.isMirror ? Promise.resolve(null) : userName(context.repository)),
    isCaptured: ({ date }) => wasCapturing(date),
  };
}

/** Reads what this project's transcripts have gained, a bounded part at a time, and in the end writes the handoffs. */
export async function ingestSessions(context: ProjectContext, done: number): Promise<Batch> {
  const { store, settings, isMirror } = context;
  const roots = [...(isMirror ? [] : transcriptRoots()), ...(settings.transcripts ? [settings.transcripts] : [])];
  const [files, round, reading] = [
    await findTranscripts(roots),
    (await store.state<string>(TRANSCRIPTS_ROUND)) ?? '',
    await readingOf(context),
  ];
  const known = await store.states<Progress>(files.map(({ file }) => keyOf(file)));
  const waiting = sortBy(files, ({ modified }) => [modified]).flatMap(({ file, size, modified }) => {
    const [last, stamp] = [known.get(keyOf(file)), `${size} ${modified}`];
    return last?.round === round && last.stamp === stamp
      ? []
      : [{ file, now: { round, stamp, cursor: last?.round === round ? last.cursor : null } }];
  });

  const topOf = topFinder(context);
  const [passed, failed]: [Record<string, Progress>, Failures] = [{}, {}];
  let [sources, parts, finished, sessions] = [0, 0, 0, 0];
  for (const { file, now } of waiting) {
    if (parts === PARTS_A_BATCH) break;
    try {
      const part = await readNextPart(reading, topOf, file, now);
      sources += part.sources;
      if (part.isOurs) parts++;
      else passed[keyOf(file)] = part.next;
      if (part.next.stamp === null) break;
      if (part.isOurs) sessions++;
    } catch (error) {
      // One odd transcript must not stop every build. A store that fails does.
      if (error instanceof BrainError) throw error;
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') failed[keyOf(file)] = messageOf(error);
      passed[keyOf(file)] = now;
    }
    finished++;
  }
  if (Object.keys(passed).length > 0) await store.write({ state: passed });
  await recordFailures(
    store,
    waiting.slice(0, finished).map(({ file }) => keyOf(file)),
    failed,
  );
  const left = waiting.length - finished;
  if (left === 0) {
    sources += (await ingestJournal(reading)) + (await ingestAgentNotes(context));
    await writeHandoffs(context);
  }
  return {
    tally: { sessions, sources, failed: Object.keys(failed).length },
    done: done + finished,
    total: done + finished + left,
  };
}
