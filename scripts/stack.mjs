import { Stack } from './stack/control.mjs';
import { installAll } from './stack/install.mjs';

const USAGE = `Runs the team deployment's servers on loopback, with no Docker, on Linux or macOS.

Usage: npm run stack -- COMMAND [temporal|neo4j|meilisearch]

  install   Install the servers, docker-compose and actionlint. Needs micromamba, Maven and Java 17 or 21
  start     Install what is missing, start, and wait for an answer
  stop      Shut down. Data, ports and secrets are kept
  kill      End at once, as a crash would
  restart   Stop, then start
  env       Print the settings for brain. Use: export $(npm run --silent stack -- env)

  STACK_CACHE   The folder of installs (default: ~/.cache/project-brain-stack)
  STACK_STATE   The folder of data and logs, one for each stack (default: state, in the folder of installs)`;

const stack = new Stack();
const COMMANDS = {
  install: installAll,
  async start(server) {
    installAll();
    await stack.start(server);
    console.error(`Running in ${stack.folder}. The Temporal UI is at ${stack.temporalUi}`);
  },
  stop: (server) => stack.stop(server),
  kill: (server) => stack.kill(server),
  restart: (server) => stack.restart(server),
  env() {
    stack.requireRunning();
    for (const [name, value] of Object.entries(stack.variables)) console.log(`${name}=${value}`);
  },
};

const [command, server, ...rest] = process.argv.slice(2);
if (!Object.hasOwn(COMMANDS, command) || rest.length > 0) {
  console.error(USAGE);
  process.exit(2);
}
try {
  await COMMANDS[command](server);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
