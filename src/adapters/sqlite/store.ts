import type { MemoryQuery, QueuedTask, Store } from '../../memory/ports.ts';
import type { Link, Memory } from '../../memory/records.ts';
import { type Database, IN_LIST } from './database.ts';
import { readState, writeChanges } from './write.ts';

function listMemories(database: Database, query: MemoryQuery): Memory[] {
  const order = query.order === 'date' ? (['date', 'id'] as const) : (['importance', 'date', 'id'] as const);
  const conditions = ['TRUE'];
  const parameters: (string | number)[] = [];
  for (const column of ['layer', 'kind', 'scope', 'status'] as const) {
    const value = query[column];
    if (value === undefined) continue;
    conditions.push(`${column} = ?`);
    parameters.push(value);
  }
  const { after } = query;
  if (after) {
    conditions.push(`(${order.join()}) < (${order.map(() => '?').join()})`);
    parameters.push(...order.map((column) => after[column]));
  }
  const descending = order.map((column) => `${column} DESC`).join();
  const sql = `SELECT json FROM memories WHERE ${conditions.join(' AND ')} ORDER BY ${descending} LIMIT ?`;
  return database.documents(sql, ...parameters, query.limit);
}

function countBy(database: Database, sql: string): Record<string, number> {
  return Object.fromEntries(database.rows<{ name: string; count: number }>(sql).map((row) => [row.name, row.count]));
}

export function sqliteStore(database: Database): Store {
  return {
    write: async (changes) => writeChanges(database, changes),

    sources: async (ids) => database.documents(`SELECT json FROM sources WHERE id ${IN_LIST}`, JSON.stringify(ids)),

    sourcesByKey: async (keys) =>
      database.documents(
        `SELECT json FROM sources WHERE id IN (SELECT source_id FROM source_keys WHERE key ${IN_LIST})`,
        JSON.stringify(keys),
      ),

    async memories(ids) {
      const list = JSON.stringify(ids);
      return database.documents(
        `SELECT json FROM memories WHERE id IN
           (SELECT value FROM json_each(?) UNION ALL SELECT memory_id FROM aliases WHERE alias ${IN_LIST})`,
        list,
        list,
      );
    },

    listMemories: async (query) => listMemories(database, query),

    async ids({ prefix = '', after = '', limit }) {
      const range = 'WHERE id >= max(?1, ?2) AND id < ?1 || char(1114111) AND id <> ?2';
      const rows = database.rows<{ id: string }>(
        `SELECT id FROM sources ${range} UNION SELECT id FROM memories ${range}
         UNION SELECT alias AS id FROM aliases ${range} ORDER BY 1 LIMIT ?3`,
        prefix,
        after,
        limit,
      );
      return rows.map((row) => row.id);
    },

    linksTo: async (type, targets) =>
      database
        .rows<Link>(
          `SELECT from_id AS "from", type, to_id AS "to" FROM links WHERE type = ? AND to_id ${IN_LIST}`,
          type,
          JSON.stringify(targets),
        )
        .map((link) => ({ ...link })),

    latestCommits: async (path, term, limit) =>
      database.documents(
        `SELECT json FROM links JOIN sources ON id = from_id WHERE type = 'touches' AND to_id = ? AND +kind = 'commit'
         AND instr(json, ?) ORDER BY json ->> 'date' DESC, id LIMIT ?`,
        path,
        term ? JSON.stringify(term) : '{',
        limit,
      ),

    verdicts: async (ids) => database.documents(`SELECT json FROM verdicts WHERE id ${IN_LIST}`, JSON.stringify(ids)),

    verdictsAt: async (keys, mostEach = -1) =>
      database.documents(
        `SELECT json FROM verdicts WHERE id IN (SELECT found.id FROM json_each(?) AS wanted JOIN verdicts AS found
           ON found.id IN (SELECT verdict_id FROM verdict_keys WHERE key = wanted.value ORDER BY rank DESC LIMIT ?))`,
        JSON.stringify(keys),
        mostEach,
      ),

    unplacedAt: async (keys) =>
      database
        .rows<{ id: string }>(
          `SELECT DISTINCT from_id AS id FROM links WHERE type = 'about' AND to_id ${IN_LIST}
           AND NOT EXISTS (SELECT 1 FROM verdicts WHERE verdicts.id = from_id)`,
          JSON.stringify(keys),
        )
        .map(({ id }) => id),

    amendments: async (memoryIds) =>
      memoryIds
        ? database.documents(`SELECT json FROM amendments WHERE memory_id ${IN_LIST}`, JSON.stringify(memoryIds))
        : database.documents('SELECT json FROM amendments'),

    tombstones: async () => database.documents('SELECT json FROM tombstones'),

    state: async (key) => readState(database, key),

    states: async (keys) =>
      new Map(
        database
          .rows<{ key: string; json: string }>(`SELECT key, json FROM state WHERE key ${IN_LIST}`, JSON.stringify(keys))
          .map(({ key, json }) => [key, JSON.parse(json)]),
      ),

    queued: async (step, limit = -1) =>
      database
        .rows<QueuedTask>(
          'SELECT id, ticket FROM queue WHERE step = ? ORDER BY priority DESC, ticket DESC LIMIT ?',
          step,
          limit,
        )
        .map(({ id, ticket }) => ({ step, id, ticket: String(ticket) })),

    counts: async () => ({
      sources: countBy(database, "SELECT kind name, count(*) count FROM sources WHERE presence = 'present' GROUP BY 1"),
      memories: countBy(database, 'SELECT kind name, count(*) count FROM memories GROUP BY 1'),
      queued: countBy(database, 'SELECT step name, count(*) count FROM queue GROUP BY 1'),
    }),

    // `secure_delete` has zeroed the pages; the log still holds their older copies.
    scrub: async () => database.exec('PRAGMA wal_checkpoint(TRUNCATE)'),
  };
}
