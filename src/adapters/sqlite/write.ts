import { keysOf } from '../../memory/keys.ts';
import { linksOf, placeKeysOf, rankAt } from '../../memory/links.ts';
import { type Changes, layerOf } from '../../memory/ports.ts';
import type { Memory, Source, Verdict } from '../../memory/records.ts';
import { type Database, IN_LIST } from './database.ts';

export function readState<Value>(database: Database, key: string): Value | null {
  return database.documents<Value>('SELECT json FROM state WHERE key = ?', key)[0] ?? null;
}

/** A record says which rows it owns, which spares the edge tables a second index. */
function removeRecords(database: Database, ids: string[]): void {
  const list = JSON.stringify(ids);
  const sources = database.documents<Source>(`DELETE FROM sources WHERE id ${IN_LIST} RETURNING json`, list);
  const memories = database.documents<Memory>(`DELETE FROM memories WHERE id ${IN_LIST} RETURNING json`, list);
  for (const source of sources) {
    const keys = JSON.stringify(keysOf(source));
    database.run(`DELETE FROM source_keys WHERE key ${IN_LIST} AND source_id = ?`, keys, source.id);
  }
  for (const { id, aliases } of memories) {
    database.run(`DELETE FROM aliases WHERE alias ${IN_LIST} AND memory_id = ?`, JSON.stringify(aliases), id);
  }
  for (const { type, to, from } of [...sources, ...memories].flatMap(linksOf)) {
    database.run('DELETE FROM links WHERE type = ? AND to_id = ? AND from_id = ?', type, to, from);
  }
}

function insertSource(database: Database, source: Source): void {
  const { id, kind, presence } = source;
  database.run('REPLACE INTO sources VALUES (?, ?, ?, ?)', id, kind, presence, JSON.stringify(source));
  database.run('REPLACE INTO source_keys SELECT value, ? FROM json_each(?)', id, JSON.stringify(keysOf(source)));
}

function insertMemory(database: Database, memory: Memory): void {
  const { id, kind, scope, status, importance, date } = memory;
  const columns = [id, layerOf(memory), kind, scope, status, importance, date, JSON.stringify(memory)];
  database.run('REPLACE INTO memories VALUES (?, ?, ?, ?, ?, ?, ?, ?)', ...columns);
  for (const alias of memory.aliases) database.run('REPLACE INTO aliases VALUES (?, ?)', alias, id);
}

function writeRecords(database: Database, { remove = [], sources = [], memories = [] }: Changes): void {
  const records = [...sources, ...memories];
  if (records.length + remove.length === 0) return;
  removeRecords(database, [...remove, ...records.map((record) => record.id)]);
  for (const source of sources) insertSource(database, source);
  for (const memory of memories) insertMemory(database, memory);
  for (const { type, to, from } of records.flatMap(linksOf)) {
    database.run('REPLACE INTO links VALUES (?, ?, ?)', type, to, from);
  }
}

function writeVerdicts(database: Database, { remove = [], verdicts = [] }: Changes): void {
  const ids = JSON.stringify([...remove, ...verdicts.map(({ id }) => id)]);
  for (const old of database.documents<Verdict>(`DELETE FROM verdicts WHERE id ${IN_LIST} RETURNING json`, ids)) {
    database.run(
      `DELETE FROM verdict_keys WHERE key ${IN_LIST} AND verdict_id = ?`,
      JSON.stringify(placeKeysOf(old)),
      old.id,
    );
  }
  for (const verdict of verdicts) {
    database.run('REPLACE INTO verdicts VALUES (?, ?)', verdict.id, JSON.stringify(verdict));
    for (const key of placeKeysOf(verdict))
      database.run('REPLACE INTO verdict_keys VALUES (?, ?, ?)', key, verdict.id, rankAt(key, verdict));
  }
}

function writeAssertions(database: Database, changes: Changes): void {
  for (const { memoryId, type } of changes.removeAmendments ?? []) {
    database.run('DELETE FROM amendments WHERE memory_id = ? AND type = ?', memoryId, type);
  }
  for (const key of changes.removeTombstones ?? []) database.run('DELETE FROM tombstones WHERE key = ?', key);
  for (const amendment of changes.amendments ?? []) {
    const { memoryId, type } = amendment;
    database.run('REPLACE INTO amendments VALUES (?, ?, ?)', memoryId, type, JSON.stringify(amendment));
  }
  for (const tombstone of changes.tombstones ?? []) {
    database.run('REPLACE INTO tombstones VALUES (?, ?)', tombstone.key, JSON.stringify(tombstone));
  }
}

function writeProgress(database: Database, { state = {}, finish = [], enqueue = [] }: Changes): void {
  for (const [key, value] of Object.entries(state)) {
    if (value === null) database.run('DELETE FROM state WHERE key = ?', key);
    else database.run('REPLACE INTO state VALUES (?, ?)', key, JSON.stringify(value));
  }
  database.run(`DELETE FROM queue WHERE ticket ${IN_LIST}`, JSON.stringify(finish.map((task) => Number(task.ticket))));
  for (const { step, id, priority = 0 } of enqueue) {
    database.run('REPLACE INTO queue (step, id, priority) VALUES (?, ?, ?)', step, id, priority);
  }
}

export function writeChanges(database: Database, changes: Changes): boolean {
  return database.transaction(() => {
    const { guard } = changes;
    if (guard && JSON.stringify(readState(database, guard.key)) !== JSON.stringify(guard.value)) return false;
    writeRecords(database, changes);
    writeVerdicts(database, changes);
    writeAssertions(database, changes);
    writeProgress(database, changes);
    return true;
  });
}
