import type { Catalog } from '../../memory/ports.ts';
import type { Graph } from './graph.ts';

export function neo4jCatalog(graph: Graph): Catalog {
  return {
    async find(aliases) {
      const rows = await graph.rows<{ alias: string; json: string }>(
        'UNWIND $aliases AS alias MATCH (:ProjectAlias {alias: alias})-[:NAMES]->(p) RETURN alias, p.json AS json',
        { aliases },
      );
      return new Map(rows.map((row) => [row.alias, JSON.parse(row.json)]));
    },

    async save(project, aliases) {
      await graph.transaction((run) =>
        run(
          `MERGE (p:Project {id: $id}) SET p.name = $name, p.url = $url, p.json = $json
           WITH p UNWIND $aliases AS alias MERGE (a:ProjectAlias {alias: alias}) SET a.project = $id
           WITH p, a CALL (p, a) { OPTIONAL MATCH (a)-[old:NAMES]->() DELETE old CREATE (a)-[:NAMES]->(p) }`,
          {
            id: project.id,
            name: project.name,
            url: project.url,
            json: JSON.stringify(project),
            aliases: [...new Set(aliases)],
          },
        ),
      );
    },

    async list() {
      const rows = await graph.rows<{ json: string; aliases: string[] }>(
        'MATCH (p:Project) WHERE p.json IS NOT NULL RETURN p.json AS json, [(a)-[:NAMES]->(p) | a.alias] AS aliases',
      );
      return rows.map(({ json, aliases }) => ({ ...JSON.parse(json), aliases }));
    },
  };
}
