import { Stack } from '../../../scripts/stack/control.mjs';

/** The path of `temporal`, `docker-compose` or `actionlint`. */
export { program } from '../../../scripts/stack/install.mjs';

if (!process.env.STACK_STATE) throw new Error('These tests need real servers. Run them with: npm run test:stack');

/**
 * `stack.variables` holds the BRAIN_* settings, and `stack.temporalUi` the UI's URL.
 * `start`, `stop`, `kill` and `restart` take 'temporal', 'neo4j' or 'meilisearch', and keep its data and port.
 */
export const stack = new Stack();

/** The stack's settings as `openTeamStorage` takes them. */
export function storageSettings() {
  const { variables } = stack;
  return {
    neo4j: {
      url: variables.BRAIN_NEO4J_URL,
      user: variables.BRAIN_NEO4J_USER,
      password: variables.BRAIN_NEO4J_PASSWORD,
    },
    meilisearch: { url: variables.BRAIN_MEILISEARCH_URL, key: variables.BRAIN_MEILISEARCH_KEY },
  };
}

/** Does the work while the server is down after a crash, and brings the server back whatever happens. */
export async function whileDown(server, work) {
  await stack.kill(server);
  try {
    return await work();
  } finally {
    await stack.start(server);
  }
}
