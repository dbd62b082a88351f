import type { Happening, TranscriptHead } from '../../../memory/sessions/transcript.ts';
import { type Fields, listOf, stringOf } from './fields.ts';
import type { Memo, Place } from './memo.ts';

/** With its texts as the host wrote them, and a timestamp if that is not its record's. */
export type Sighting = Happening & { timestamp?: unknown };

export interface Reading {
  head: TranscriptHead;
  memo: Memo;
  /** The place of the record that is being read. */
  here(block?: number): Place;
  recordAt(place: Place): Promise<Fields>;
}

export interface HostReader {
  roots(): string[];
  /** Null unless this record is the host's, and names the session. */
  head(record: Fields, file: string): Promise<TranscriptHead | null>;
  read(record: Fields, reading: Reading): Promise<Sighting[]>;
}

export function isClosed(status: unknown): boolean {
  return status === 'completed' || status === 'cancelled' || status === 'deleted';
}

/** A list of to-dos, each with a `status` and its wording under `key`. */
export function planned(todos: unknown, key: string): Sighting[] {
  if (!Array.isArray(todos)) return [];
  const open = listOf(todos).filter(({ status }) => !isClosed(status));
  return [{ type: 'planned', open: open.map((todo) => stringOf(todo[key])) }];
}
