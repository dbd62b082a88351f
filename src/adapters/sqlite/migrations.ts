/** Append only: a released migration never changes. */

export const CATALOG_MIGRATIONS: readonly string[] = [
  `CREATE TABLE projects (id TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;
   CREATE TABLE project_aliases (alias TEXT PRIMARY KEY, project_id TEXT NOT NULL) STRICT, WITHOUT ROWID;`,
];

export const PROJECT_MIGRATIONS: readonly string[] = [
  `CREATE TABLE sources (id TEXT PRIMARY KEY, kind TEXT NOT NULL, presence TEXT NOT NULL, json TEXT NOT NULL) STRICT;
   CREATE INDEX sources_by_kind ON sources (presence, kind);
   CREATE TABLE source_keys (key TEXT, source_id TEXT, PRIMARY KEY (key, source_id)) STRICT, WITHOUT ROWID;

   CREATE TABLE memories (
     id TEXT PRIMARY KEY, layer TEXT NOT NULL, kind TEXT NOT NULL, scope TEXT NOT NULL, status TEXT NOT NULL,
     importance INTEGER NOT NULL, date TEXT NOT NULL, json TEXT NOT NULL
   ) STRICT;
   CREATE INDEX memories_by_date ON memories (date, id, kind, status);
   CREATE INDEX memories_by_importance ON memories (layer, kind, importance, date, id, status);
   CREATE INDEX memories_by_scope ON memories (layer, kind, scope, importance, date, id, status);
   CREATE TABLE aliases (alias TEXT PRIMARY KEY, memory_id TEXT NOT NULL) STRICT, WITHOUT ROWID;

   CREATE TABLE links (type TEXT, to_id TEXT, from_id TEXT, PRIMARY KEY (type, to_id, from_id)) STRICT, WITHOUT ROWID;
   CREATE TABLE verdicts (id TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;
   CREATE TABLE verdict_keys (key TEXT, verdict_id TEXT, rank REAL, PRIMARY KEY (key, verdict_id)) STRICT, WITHOUT ROWID;
   CREATE TABLE amendments (memory_id TEXT, type TEXT, json TEXT NOT NULL, PRIMARY KEY (memory_id, type)) STRICT;
   CREATE TABLE tombstones (key TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;
   CREATE TABLE state (key TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;

   CREATE TABLE queue (
     ticket INTEGER PRIMARY KEY AUTOINCREMENT, step TEXT NOT NULL, id TEXT NOT NULL,
     priority INTEGER NOT NULL, UNIQUE (step, id)
   ) STRICT;
   CREATE INDEX queue_by_step ON queue (step, priority);`,
];

export const JOURNAL_MIGRATIONS: readonly string[] = [
  `CREATE TABLE sessions (id TEXT PRIMARY KEY, seen TEXT NOT NULL, json TEXT NOT NULL) STRICT, WITHOUT ROWID;
   CREATE TABLE observations (
     row INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL, key TEXT NOT NULL, date TEXT NOT NULL,
     edited TEXT, json TEXT NOT NULL, UNIQUE (session, key)
   ) STRICT;
   CREATE INDEX observations_by_edit ON observations (edited, session) WHERE edited IS NOT NULL;
   CREATE TABLE told (
     row INTEGER PRIMARY KEY, context TEXT NOT NULL, key TEXT NOT NULL, tokens INTEGER NOT NULL, UNIQUE (context, key)
   ) STRICT;
   CREATE TABLE run (claimed TEXT NOT NULL) STRICT;
   INSERT INTO run VALUES ('');`,
];
