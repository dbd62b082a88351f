import type { Candidates, IndexEntry, SearchIndex } from '../../memory/ports.ts';
import { FIELD_WEIGHTS, MOST_SOUGHT_TERMS } from '../../memory/search/relevance.ts';
import { type Database, IN_LIST } from './database.ts';

/** Only entries that hold one of the rarest terms are scored, up to about this many for each that is wanted. */
const SCORING_BUDGET = 50;

/** The row of the terms table that counts every entry. */
const ALL_ENTRIES = '';

/** A rebuild fills the `next` tables, which then take the place of the `live` ones. */
type Generation = 'live' | 'next';
const TABLES = ['entries', 'search', 'terms'] as const;

function createTables(database: Database, generation: Generation): void {
  database.exec(
    `CREATE TABLE IF NOT EXISTS ${generation}_entries (
       row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, title TEXT, body TEXT, code TEXT, weight REAL
     ) STRICT;
     CREATE TABLE IF NOT EXISTS ${generation}_terms (term TEXT PRIMARY KEY, entries INTEGER) STRICT, WITHOUT ROWID;
     CREATE VIRTUAL TABLE IF NOT EXISTS ${generation}_search USING fts5(title, body, code, content='', tokenize=ascii);
     INSERT INTO ${generation}_search (${generation}_search, rank) VALUES ('secure-delete', 1);`,
  );
}

function dropTables(database: Database, generation: Generation): void {
  for (const table of TABLES) database.exec(`DROP TABLE IF EXISTS ${generation}_${table}`);
}

function exists(database: Database): boolean {
  return database.rows("SELECT 1 FROM sqlite_schema WHERE name = 'live_search'").length > 0;
}

/** FTS5 can only count a term by reading its whole list, so the counts are kept beside it. */
function updateTermCounts(database: Database, generation: Generation, added: IndexEntry[], gone: IndexEntry[]): void {
  const changes = new Map<string, number>();
  const tally = ({ title, body, code }: IndexEntry, change: number): void => {
    for (const term of new Set(`${title} ${body} ${code}`.split(' ')).add(ALL_ENTRIES)) {
      changes.set(term, (changes.get(term) ?? 0) + change);
    }
  };
  for (const entry of added) tally(entry, 1);
  for (const entry of gone) tally(entry, -1);
  database.run(
    `INSERT INTO ${generation}_terms SELECT value ->> 0, value ->> 1 FROM json_each(?) WHERE TRUE
     ON CONFLICT DO UPDATE SET entries = entries + excluded.entries`,
    JSON.stringify([...changes]),
  );
  const fallen = [...changes].filter(([, change]) => change < 0).map(([term]) => term);
  database.run(`DELETE FROM ${generation}_terms WHERE term ${IN_LIST} AND entries = 0`, JSON.stringify(fallen));
}

function update(database: Database, generation: Generation, entries: IndexEntry[], removedIds: string[]): void {
  const search = `${generation}_search`;
  const gone = database.rows<IndexEntry & { row: number }>(
    `DELETE FROM ${generation}_entries WHERE id ${IN_LIST} RETURNING *`,
    JSON.stringify([...removedIds, ...entries.map((entry) => entry.id)]),
  );
  // FTS5 writes a new segment whenever a row number is lower than the one before.
  for (const { row, title, body, code } of gone.sort((a, b) => a.row - b.row)) {
    const sql = `INSERT INTO ${search} (${search}, rowid, title, body, code) VALUES ('delete', ?, ?, ?, ?)`;
    database.run(sql, row, title, body, code);
  }
  const sql = `INSERT INTO ${generation}_entries (id, title, body, code, weight) VALUES (?, ?, ?, ?, ?)`;
  const rows = entries.map(({ id, title, body, code, weight }) => database.run(sql, id, title, body, code, weight));
  database.run(
    `INSERT INTO ${search} (rowid, title, body, code) SELECT row, title, body, code FROM ${generation}_entries WHERE row >= ?`,
    rows[0]?.rowid ?? null,
  );
  updateTermCounts(database, generation, entries, gone);
}

function countTerms(database: Database, terms: string[]): Map<string, number> {
  if (!exists(database)) return new Map();
  const sql = `SELECT term, entries FROM live_terms WHERE term ${IN_LIST} ORDER BY entries`;
  const rows = database.rows<{ term: string; entries: number }>(sql, JSON.stringify(terms));
  return new Map(rows.map((row) => [row.term, row.entries]));
}

function anyOf(terms: string[]): string {
  return `(${terms.map((term) => `"${term}"`).join(' OR ')})`;
}

function candidates(database: Database, terms: string[], limit: number): Candidates {
  const frequencies = countTerms(database, [...terms, ALL_ENTRIES]);
  const total = frequencies.get(ALL_ENTRIES) ?? 0;
  frequencies.delete(ALL_ENTRIES);
  if (frequencies.size === 0) return { entries: [], frequencies, total };

  const rare: string[] = [];
  let scored = 0;
  for (const [term, count] of frequencies) {
    if (rare.length === MOST_SOUGHT_TERMS || (scored >= limit && scored + count > SCORING_BUDGET * limit)) break;
    rare.push(term);
    scored += count;
  }
  const sought = [...frequencies.keys()].slice(0, MOST_SOUGHT_TERMS);
  const all = anyOf(sought);
  const { title, body, code } = FIELD_WEIGHTS;
  const entries = database.rows<IndexEntry>(
    `SELECT id, title, body, code, weight FROM live_entries WHERE row IN
       (SELECT rowid FROM live_search(?) ORDER BY bm25(live_search, ${title}, ${body}, ${code}) LIMIT ?)`,
    rare.length === sought.length ? all : `${anyOf(rare)} AND ${all}`,
    limit,
  );
  return { entries: entries.map((entry) => ({ ...entry })), frequencies, total };
}

/** The index's tables are a cache, so they are made on demand and stand outside the store's migrations. */
export function sqliteSearchIndex(database: Database): SearchIndex {
  return {
    async update(entries, removedIds) {
      database.transaction(() => {
        if (!exists(database)) createTables(database, 'live');
        update(database, 'live', entries, removedIds);
      });
      return true;
    },

    async rebuild(batches) {
      database.transaction(() => {
        dropTables(database, 'next');
        createTables(database, 'next');
      });
      for await (const entries of batches) database.transaction(() => update(database, 'next', entries, []));
      database.transaction(() => {
        dropTables(database, 'live');
        for (const table of TABLES) database.exec(`ALTER TABLE next_${table} RENAME TO live_${table}`);
      });
    },

    candidates: async (terms, limit) => candidates(database, terms, limit),

    size: async () => countTerms(database, [ALL_ENTRIES]).get(ALL_ENTRIES) ?? 0,
  };
}
