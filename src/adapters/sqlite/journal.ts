import { ago, type Journal, type LiveSession, MINUTE_MS, type Observation } from '../../memory/sessions/journal.ts';
import { type Database, IN_LIST } from './database.ts';

const MOST_OBSERVATIONS = 50_000;
const MOST_SESSIONS = 5000;
const TRIMMED_EVERY = 500;
const CLAIM_MS = 10 * MINUTE_MS;

/** Hooks trim it themselves, so it stays small even if nothing else ever runs. */
function trim(database: Database, newestRow: number): void {
  database.run('DELETE FROM observations WHERE row <= ?', newestRow - MOST_OBSERVATIONS);
  database.run(
    'DELETE FROM sessions WHERE id IN (SELECT id FROM sessions ORDER BY seen DESC LIMIT -1 OFFSET ?)',
    MOST_SESSIONS,
  );
  database.run('DELETE FROM told WHERE row <= (SELECT max(row) FROM told) - ?', MOST_OBSERVATIONS);
}

export function sqliteJournal(database: Database): Journal {
  const session = (id: string): LiveSession | null =>
    database.documents<LiveSession>('SELECT json FROM sessions WHERE id = ?', id)[0] ?? null;
  return {
    session,

    sessions: (since) => database.documents('SELECT json FROM sessions WHERE seen >= ? ORDER BY seen DESC', since),

    record: (id, change, observations = []) =>
      database.transaction(() => {
        const next = change(session(id));
        if (next) database.run('REPLACE INTO sessions VALUES (?, ?, ?)', id, next.seen, JSON.stringify(next));
        for (const [key, observed] of observations) {
          const edited = observed.type === 'edited' ? observed.path : null;
          const { changes, rowid } = database.run(
            'INSERT OR IGNORE INTO observations (session, key, date, edited, json) VALUES (?, ?, ?, ?, ?)',
            id,
            key,
            new Date().toISOString(),
            edited,
            JSON.stringify(observed),
          );
          if (changes > 0 && rowid % TRIMMED_EVERY === 0) trim(database, rowid);
        }
      }),

    observations: (id, afterRow = 0) =>
      database.documents<Observation>(
        `SELECT json_set(json, '$.row', row, '$.session', session, '$.date', date) AS json FROM observations
         WHERE session = ? AND row > ? ORDER BY row`,
        id,
        afterRow,
      ),

    editorsOf: (path, except, since) =>
      database
        .documents<LiveSession>(
          'SELECT json FROM sessions WHERE id <> ? AND seen >= ? AND id IN (SELECT session FROM observations WHERE edited = ?)',
          except,
          since,
          path,
        )
        .filter(({ isEnded }) => !isEnded),

    told(context) {
      const rows = database.rows<{ key: string; tokens: number }>(
        'SELECT key, tokens FROM told WHERE context = ?',
        context,
      );
      return { keys: new Set(rows.map(({ key }) => key)), tokens: rows.reduce((sum, { tokens }) => sum + tokens, 0) };
    },

    tell: (context, keys, tokens) =>
      database.transaction(() => {
        if (
          database.rows(`SELECT 1 FROM told WHERE context = ? AND key ${IN_LIST}`, context, JSON.stringify(keys))
            .length > 0
        )
          return false;
        database.run(
          'INSERT INTO told (context, key, tokens) SELECT ?, value, iif(key = 0, ?, 0) FROM json_each(?)',
          context,
          tokens,
          JSON.stringify(keys),
        );
        return true;
      }),

    untell: (context) => void database.run('DELETE FROM told WHERE context = ?', context),

    counts(type) {
      const rows = database.rows<{ id: string; count: number }>(
        `SELECT each.value AS id, count(*) AS count FROM observations, json_each(observations.json, '$.ids') AS each
         WHERE observations.json ->> 'type' = ? GROUP BY 1`,
        type,
      );
      return new Map(rows.map(({ id, count }) => [id, count]));
    },

    claimRun() {
      const now = new Date().toISOString();
      return (
        database.run(
          'UPDATE run SET claimed = ? WHERE claimed NOT BETWEEN ? AND ?',
          now,
          ago(CLAIM_MS),
          ago(-MINUTE_MS),
        ).changes > 0
      );
    },

    startRun: () => void database.run("UPDATE run SET claimed = ''"),

    prune: (before) =>
      database.transaction(() => {
        database.run('DELETE FROM observations WHERE date < ?', before);
        database.run('DELETE FROM sessions WHERE seen < ?', before);
      }),

    erase(sessions) {
      database.run(`DELETE FROM observations WHERE session ${IN_LIST}`, JSON.stringify(sessions));
      database.run(`DELETE FROM sessions WHERE id ${IN_LIST}`, JSON.stringify(sessions));
    },
  };
}
