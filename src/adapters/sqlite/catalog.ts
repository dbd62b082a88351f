import type { Catalog } from '../../memory/ports.ts';
import type { Project } from '../../memory/records.ts';
import { type Database, IN_LIST } from './database.ts';

export function sqliteCatalog(database: Database): Catalog {
  return {
    async find(aliases) {
      const rows = database.rows<{ alias: string; json: string }>(
        `SELECT alias, json FROM project_aliases JOIN projects ON id = project_id WHERE alias ${IN_LIST}`,
        JSON.stringify(aliases),
      );
      return new Map(rows.map((row) => [row.alias, JSON.parse(row.json)]));
    },

    async save(project, aliases) {
      database.transaction(() => {
        database.run('REPLACE INTO projects VALUES (?, ?)', project.id, JSON.stringify(project));
        for (const alias of aliases) database.run('REPLACE INTO project_aliases VALUES (?, ?)', alias, project.id);
      });
    },

    async list() {
      return database.documents<Project & { aliases: string[] }>(
        `SELECT json_set(json, '$.aliases',
           (SELECT json_group_array(alias) FROM project_aliases WHERE project_id = projects.id)) AS json
         FROM projects`,
      );
    },
  };
}
