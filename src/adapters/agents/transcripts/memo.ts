import { shortHash } from '../../../memory/ids.ts';
import { fieldsOf } from './fields.ts';

const MOST_ROWS = 100;

/** A record's bytes in the file, and which of its blocks is meant. */
export type Place = [start: number, end: number, block: number];

type Rows = [key: string, place: Place | null][];

/** The newest ids of one kind, each with a place or without. It can hold only hashes and numbers. */
export class Table {
  readonly rows: Map<string, Place | null>;

  constructor(rows: Rows) {
    this.rows = new Map(rows);
  }

  get(id: string): Place | null {
    return this.rows.get(shortHash(id)) ?? null;
  }

  set(id: string, place: Place | null): void {
    this.rows.set(shortHash(id), place);
    for (const oldest of this.rows.keys()) {
      if (this.rows.size <= MOST_ROWS) break;
      this.rows.delete(oldest);
    }
  }

  take(id: string): Place | null {
    const place = this.get(id);
    this.rows.delete(shortHash(id));
    return place;
  }

  /** True only the first time. A record without an id cannot be known again. */
  isNew(id: string): boolean {
    if (id && this.rows.has(shortHash(id))) return false;
    this.set(id, null);
    return true;
  }
}

/** What a reader remembers from one part to the next. */
export class Memo {
  /** Of the latest record that had one. */
  time: number;
  readonly #tables: Map<string, Table>;

  constructor(saved: unknown) {
    const { time, tables } = fieldsOf(saved);
    this.time = typeof time === 'number' ? time : 0;
    this.#tables = new Map(Object.entries(fieldsOf(tables)).map(([name, rows]) => [name, new Table(rows as Rows)]));
  }

  table(name: 'calls' | 'seen' | 'held' | 'tasks' | 'closed'): Table {
    const table = this.#tables.get(name) ?? new Table([]);
    this.#tables.set(name, table);
    return table;
  }

  saved(): unknown {
    const tables = Object.fromEntries([...this.#tables].map(([name, { rows }]) => [name, [...rows]]));
    return { time: this.time, tables };
  }
}
