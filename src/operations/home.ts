/** An agent passes on its own environment, or none. Its hooks and its MCP server must still open the same store. */
export function useHome(folder: string): void {
  process.env.BRAIN_HOME = folder;
  for (const name of ['BRAIN_NEO4J_URL', 'BRAIN_MEILISEARCH_URL', 'BRAIN_TEMPORAL_ADDRESS', 'BRAIN_PROJECT'])
    delete process.env[name];
}
