import { join } from 'node:path';
import type { ProjectStorage, Storage } from '../../memory/ports.ts';
import { sqliteCatalog } from './catalog.ts';
import { Database, IN_MEMORY } from './database.ts';
import { CATALOG_MIGRATIONS, PROJECT_MIGRATIONS } from './migrations.ts';
import { sqliteSearchIndex } from './search-index.ts';
import { sqliteStore } from './store.ts';

function projectStorageOf(database: Database): ProjectStorage {
  return { store: sqliteStore(database), index: sqliteSearchIndex(database) };
}

function projectFile(home: string, projectId: string): string {
  return join(home, 'projects', `${projectId}.db`);
}

export function openSqliteStorage(home: string): Storage {
  const catalog = new Database(join(home, 'catalog.db'), CATALOG_MIGRATIONS);
  const projects = new Map<string, Database>();
  return {
    deployment: 'embedded',
    catalog: sqliteCatalog(catalog),
    locationOf: (projectId) => projectFile(home, projectId),

    async open(projectId) {
      const database = projects.get(projectId) ?? new Database(projectFile(home, projectId), PROJECT_MIGRATIONS);
      projects.set(projectId, database);
      return projectStorageOf(database);
    },

    async close() {
      for (const database of [catalog, ...projects.values()]) database.close();
    },
  };
}

/** What reads see of a project that has no memory yet, so that reading creates nothing. */
export function emptyProjectStorage(): ProjectStorage {
  return projectStorageOf(new Database(IN_MEMORY, PROJECT_MIGRATIONS));
}
