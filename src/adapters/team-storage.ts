import type { Storage } from '../memory/ports.ts';
import { meilisearchIndex } from './meilisearch/search-index.ts';
import { type MeilisearchSettings, SearchServer } from './meilisearch/server.ts';
import { neo4jCatalog } from './neo4j/catalog.ts';
import { Graph, type Neo4jSettings } from './neo4j/graph.ts';
import { migrate } from './neo4j/migrations.ts';
import { neo4jStore } from './neo4j/store.ts';

export interface TeamStorageSettings {
  neo4j: Neo4jSettings;
  meilisearch: MeilisearchSettings;
}

export async function openTeamStorage({ neo4j, meilisearch }: TeamStorageSettings): Promise<Storage> {
  const graph = new Graph(neo4j);
  try {
    await migrate(graph);
  } catch (error) {
    await graph.close();
    throw error;
  }
  const server = new SearchServer(meilisearch);
  return {
    deployment: 'team',
    catalog: neo4jCatalog(graph),
    open: async (project) => ({ store: neo4jStore(graph, project), index: meilisearchIndex(server, project) }),
    locationOf: () => `${neo4j.url} and ${meilisearch.url}`,
    close: () => graph.close(),
  };
}
