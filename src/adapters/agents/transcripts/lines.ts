import type { FileHandle } from 'node:fs/promises';
import { type Fields, parseFields } from './fields.ts';

const CHUNK = 64 * 1024;
/** A longer line is passed over, so that memory stays bounded. */
const LONGEST_LINE = 32 * 1024 * 1024;

export interface Line {
  start: number;
  /** Where the next line starts. */
  end: number;
  /** Null if it is broken or too long. */
  record: Fields | null;
}

/** It also drops a byte order mark. */
const decoder = new TextDecoder();

function parse(pieces: Buffer[]): Fields | null {
  return parseFields(decoder.decode(pieces.length === 1 ? pieces[0] : Buffer.concat(pieces)));
}

/** The finished lines between two offsets. The last needs no line break if its JSON is whole. */
export async function* linesOf(handle: FileHandle, from: number, to: number): AsyncGenerator<Line> {
  let pieces: Buffer[] = [];
  let start = from;
  let position = from;
  while (position < to) {
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK, to - position));
    const { bytesRead } = await handle.read(buffer, 0, buffer.length, position);
    if (bytesRead === 0) break;
    for (let rest = buffer.subarray(0, bytesRead); rest.length > 0; ) {
      const lineBreak = rest.indexOf(0x0a);
      const length = lineBreak < 0 ? rest.length : lineBreak + 1;
      position += length;
      if (position - start > LONGEST_LINE) pieces = [];
      else pieces.push(rest.subarray(0, length));
      rest = rest.subarray(length);
      if (lineBreak < 0) continue;
      const record = parse(pieces);
      pieces = [];
      yield { start, end: position, record };
      start = position;
    }
  }
  const record = parse(pieces);
  if (record) yield { start, end: position, record };
}

/** Reads earlier records again. It keeps the latest, since one may be wanted for each of many later lines. */
export function rereader(handle: FileHandle): (start: number, end: number) => Promise<Fields> {
  const kept = new Map<number, Fields>();
  let keptBytes = 0;
  return async (start, end) => {
    const known = kept.get(start);
    if (known) return known;
    if (keptBytes > LONGEST_LINE) {
      kept.clear();
      keptBytes = 0;
    }
    const { value } = await linesOf(handle, start, end).next();
    const record: Fields = value?.record ?? {};
    kept.set(start, record);
    keptBytes += end - start;
    return record;
  };
}
