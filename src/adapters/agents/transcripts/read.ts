import { type FileHandle, open } from 'node:fs/promises';
import type { Entry, TranscriptCursor, TranscriptHead, TranscriptPart } from '../../../memory/sessions/transcript.ts';
import { stringOf } from './fields.ts';
import { ifPresent } from './files.ts';
import type { Reading, Sighting } from './host-reader.ts';
import { linesOf, rereader } from './lines.ts';
import { Memo } from './memo.ts';
import { READERS } from './readers.ts';
import { tidy } from './tidy.ts';

/** Claude Code writes some bookkeeping before the first record that names the folder. */
const MOST_LINES_BEFORE_HEAD = 1_000;
const MOST_BYTES_BEFORE_HEAD = 64 * 1024 * 1024;
const GLANCE = 16 * 1024;
const MOST_GLANCES = 64;

/** Null if the file is gone. */
async function withFile<Value>(
  file: string,
  use: (handle: FileHandle, size: number) => Promise<Value>,
): Promise<Value | null> {
  const handle = await ifPresent(open(file));
  if (!handle) return null;
  try {
    const stats = await handle.stat();
    return stats.isFile() ? await use(handle, stats.size) : null;
  } finally {
    await handle.close();
  }
}

function identify(file: string): Promise<TranscriptHead | null> {
  return withFile(file, async (handle, size) => {
    let lines = 0;
    for await (const { record } of linesOf(handle, 0, Math.min(size, MOST_BYTES_BEFORE_HEAD))) {
      for (const reader of READERS.values()) {
        const head = record && (await reader.head(record, file));
        if (head) return head;
      }
      if (++lines >= MOST_LINES_BEFORE_HEAD) break;
    }
    return null;
  });
}

/** Null for a file that is no transcript, or in which nothing has happened yet. */
export async function readHead(file: string): Promise<TranscriptHead | null> {
  const head = await identify(file);
  let cursor: TranscriptCursor | null = null;
  for (let glances = 0; head && glances < MOST_GLANCES; glances++) {
    const part = await readPart(file, head, cursor, GLANCE);
    if (part.entries.length > 0) break;
    if (part.isAtEnd) return null;
    cursor = part.cursor;
  }
  return head;
}

function timeOf(timestamp: unknown, otherwise: number): number {
  return Date.parse(stringOf(timestamp)) || otherwise;
}

function entryOf(sighting: Sighting, { head, memo }: Reading): Entry | null {
  const happening = sighting.type === 'said' && head.subagent !== null ? null : tidy(sighting);
  return happening && { ...happening, date: new Date(timeOf(sighting.timestamp, memo.time)).toISOString() };
}

/** Reads whole lines, at least one, until `mostBytes` are passed. A file that is gone has nothing more. */
export async function readPart(
  file: string,
  head: TranscriptHead,
  cursor: TranscriptCursor | null,
  mostBytes: number,
): Promise<TranscriptPart> {
  const part = await withFile(file, async (handle, size): Promise<TranscriptPart> => {
    const from = cursor && cursor.offset <= size ? cursor : { offset: 0 };
    const [reader, memo, reread] = [READERS.get(head.host), new Memo(from.memo), rereader(handle)];
    const entries: Entry[] = [];
    let { offset } = from;
    let isAtEnd = true;
    for await (const { start, end, record } of linesOf(handle, offset, size)) {
      isAtEnd = offset - from.offset < Math.max(1, mostBytes);
      if (!isAtEnd) break;
      offset = end;
      if (!record || !reader) continue;
      memo.time = timeOf(record.timestamp, memo.time);
      const reading: Reading = {
        head,
        memo,
        here: (block = 0) => [start, end, block],
        recordAt: (place) => reread(place[0], place[1]),
      };
      for (const sighting of await reader.read(record, reading)) {
        const entry = entryOf(sighting, reading);
        // A piece of a string keeps the whole in memory, and a copy does not.
        if (entry) entries.push(structuredClone(entry));
      }
    }
    return { entries, cursor: { offset, memo: memo.saved() }, isAtEnd };
  });
  return part ?? { entries: [], cursor: cursor ?? { offset: 0 }, isAtEnd: true };
}
