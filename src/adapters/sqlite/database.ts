import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { BrainError, messageOf } from '../../memory/errors.ts';

export const IN_MEMORY = ':memory:';

const BUSY_TIMEOUT_MS = 45_000;
const SQLITE = { busy: 5, readOnly: 8, corrupt: 11, full: 13, notADatabase: 26 };

type Parameter = string | number | null;

function resultCodeOf(error: unknown): number | null {
  const code = (error as { errcode?: unknown } | null)?.errcode;
  // The low byte of an extended result code is its primary code.
  return typeof code === 'number' ? code & 0xff : null;
}

function explain(error: unknown, path: string): unknown {
  const options = { cause: error };
  switch (resultCodeOf(error)) {
    case null:
      return error;
    case SQLITE.busy:
      return new BrainError('outage', `${path} is busy: another process holds its lock. Try again.`, options);
    case SQLITE.corrupt:
    case SQLITE.notADatabase:
      return new BrainError(
        'failure',
        `${path} is damaged (${messageOf(error)}) and was left as it is. Restore it from a backup, or move it away and run \`brain build\`.`,
        options,
      );
    case SQLITE.full:
      return new BrainError('failure', `The disk that holds ${path} is full. Free some space and try again.`, options);
    case SQLITE.readOnly:
      return new BrainError('failure', `${path} is read-only. Set BRAIN_HOME to a folder that you can write.`, options);
    default:
      return new BrainError('failure', `Could not use ${path}: ${messageOf(error)}`, options);
  }
}

interface Handling {
  /** How long to wait for another process's lock. */
  patienceMs?: number;
  /** It survives a kill but not a power cut, and in return a short-lived process writes it in a millisecond. */
  isScratch?: boolean;
}

/** One SQLite file: private to its owner, migrated on opening, and with errors that name it. */
export class Database {
  readonly #path: string;
  readonly #connection: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();

  /** `migrations[n]` takes the file from format n to n + 1. */
  constructor(
    path: string,
    migrations: readonly string[],
    { patienceMs = BUSY_TIMEOUT_MS, isScratch = false }: Handling = {},
  ) {
    this.#path = path;
    if (path !== IN_MEMORY) createPrivateFile(path);
    this.#connection = this.#attempt(() => new DatabaseSync(path, { timeout: patienceMs }));
    try {
      this.exec('PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA cache_size = -16000');
      if (isScratch) this.exec('PRAGMA synchronous = OFF; PRAGMA journal_mode = TRUNCATE');
      this.#migrate(migrations, isScratch);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  exec(sql: string): void {
    this.#attempt(() => this.#connection.exec(sql));
  }

  run(sql: string, ...parameters: Parameter[]): { changes: number; rowid: number } {
    const result = this.#attempt(() => this.#prepare(sql).run(...parameters));
    return { changes: Number(result.changes), rowid: Number(result.lastInsertRowid) };
  }

  rows<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.#attempt(() => this.#prepare(sql).all(...parameters)) as Row[];
  }

  /** The parsed `json` column of each row. */
  documents<Value>(sql: string, ...parameters: Parameter[]): Value[] {
    return this.rows<{ json: string }>(sql, ...parameters).map((row) => JSON.parse(row.json));
  }

  /** Takes the write lock first, because a read that turns into a write cannot wait for it. */
  transaction<Result>(work: () => Result): Result {
    this.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } finally {
      if (this.#connection.isTransaction) this.exec('ROLLBACK');
    }
  }

  close(): void {
    this.#connection.close();
  }

  #prepare(sql: string): StatementSyncInstance {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #attempt<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw explain(error, this.#path);
    }
  }

  #format(): number {
    return this.rows<{ user_version: number }>('PRAGMA user_version')[0]?.user_version ?? 0;
  }

  #migrate(migrations: readonly string[], isScratch: boolean): void {
    const format = this.#format();
    if (format === migrations.length) return;
    if (format > migrations.length) {
      throw new BrainError('failure', `${this.#path} was written by a newer Project Brain. Upgrade to open it.`);
    }
    if (!isScratch) this.#useWriteAheadLog();
    this.transaction(() => {
      // Another process may have migrated it while this one waited for the lock.
      for (const migration of migrations.slice(this.#format())) this.exec(migration);
      this.exec(`PRAGMA user_version = ${migrations.length}`);
    });
  }

  /** SQLite does not wait for the lock when it changes journal mode, so two first openings can collide. */
  #useWriteAheadLog(): void {
    const deadline = Date.now() + BUSY_TIMEOUT_MS;
    for (;;) {
      try {
        this.exec('PRAGMA journal_mode = WAL');
        return;
      } catch (error) {
        if (!(error instanceof BrainError && error.kind === 'outage') || Date.now() > deadline) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      }
    }
  }
}

/** SQLite gives its journal files the permissions of the database. */
function createPrivateFile(path: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // Exclusive, because closing a file that this process already has open would drop SQLite's locks on it.
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === 'EEXIST' && syscall === 'open') return;
    const advice = 'Set BRAIN_HOME to a folder that you can write.';
    throw new BrainError('failure', `Could not create ${path}: ${messageOf(error)}. ${advice}`, { cause: error });
  }
}

/** Matches the members of one JSON array parameter, so that a statement serves lists of any length. */
export const IN_LIST = 'IN (SELECT value FROM json_each(?))';
