import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ProjectStorage, Storage } from '../../memory/ports.ts';
import type { Journal } from '../../memory/sessions/journal.ts';
import { sqliteCatalog } from './catalog.ts';
import { Database, IN_MEMORY } from './database.ts';
import { sqliteJournal } from './journal.ts';
import { CATALOG_MIGRATIONS, JOURNAL_MIGRATIONS, PROJECT_MIGRATIONS } from './migrations.ts';
import { sqliteSearchIndex } from './search-index.ts';
import { sqliteStore } from './store.ts';

function projectStorageOf(database: Database): ProjectStorage {
  return { store: sqliteStore(database), index: sqliteSearchIndex(database) };
}

function projectFile(home: string, projectId: string): string {
  return join(home, 'projects', `${projectId}.db`);
}

export function hasSqliteStorage(home: string): boolean {
  return existsSync(join(home, 'catalog.db'));
}

export function openSqliteStorage(home: string, patienceMs?: number): Storage {
  const catalog = new Database(join(home, 'catalog.db'), CATALOG_MIGRATIONS, { patienceMs });
  const opened = new Map<string, Database>();
  const open = (file: string, migrations: readonly string[], isScratch: boolean): Database => {
    const database = opened.get(file) ?? new Database(file, migrations, { patienceMs, isScratch });
    opened.set(file, database);
    return database;
  };
  return {
    deployment: 'embedded',
    catalog: sqliteCatalog(catalog),
    locationOf: (projectId) => projectFile(home, projectId),

    async open(projectId) {
      const file = join(home, 'projects', `${projectId}.sessions.db`);
      function journal(): Journal;
      function journal(ifAny: true): Journal | null;
      function journal(ifAny?: true): Journal | null {
        return ifAny && !existsSync(file) ? null : sqliteJournal(open(file, JOURNAL_MIGRATIONS, true));
      }
      return { ...projectStorageOf(open(projectFile(home, projectId), PROJECT_MIGRATIONS, false)), journal };
    },

    async close() {
      for (const database of [catalog, ...opened.values()]) database.close();
    },
  };
}

/** What reads see of a project that has no memory yet, so that reading creates nothing. */
export function emptyProjectStorage(): ProjectStorage {
  return projectStorageOf(new Database(IN_MEMORY, PROJECT_MIGRATIONS));
}
