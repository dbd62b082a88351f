import { execFile } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { neo4jClassPath, program, run } from './install.mjs';

export const HOST = '127.0.0.1';

/** The settings that point `brain` at a stack. */
export function variablesOf({ ports, neo4jPassword, meilisearchKey }) {
  return {
    BRAIN_TEMPORAL_ADDRESS: `${HOST}:${ports.temporal}`,
    BRAIN_NEO4J_URL: `bolt://${HOST}:${ports.neo4j}`,
    BRAIN_NEO4J_USER: 'neo4j',
    BRAIN_NEO4J_PASSWORD: neo4jPassword,
    BRAIN_MEILISEARCH_URL: `http://${HOST}:${ports.meilisearch}`,
    BRAIN_MEILISEARCH_KEY: meilisearchKey,
  };
}

const temporal = {
  prepare: (folder, { ports }) => ({
    command: program('temporal'),
    args: [
      ...['server', 'start-dev', '--ip', HOST, '--port', `${ports.temporal}`, '--ui-port', `${ports.temporalUi}`],
      ...['--db-filename', join(folder, 'temporal.db')],
      ...['--dynamic-config-value', 'frontend.enableServerVersionCheck=false'],
      // The default rate adds some 70 ms to every activity.
      ...['--dynamic-config-value', 'history.transferProcessorMaxPollRPS=1000'],
    ],
    env: { TEMPORAL_VERSION_CHECK_DISABLED: '1' },
  }),

  async probe(settings) {
    const address = variablesOf(settings).BRAIN_TEMPORAL_ADDRESS;
    const args = ['workflow', 'count', '--address', address, '--command-timeout', '5s'];
    await promisify(execFile)(program('temporal'), [...args, '--disable-config-file', '--disable-config-env']);
  },
};

const meilisearch = {
  prepare: (folder, { ports, meilisearchKey }) => ({
    command: program('meilisearch'),
    args: [
      ...['--http-addr', `${HOST}:${ports.meilisearch}`, '--db-path', join(folder, 'data')],
      ...['--env', 'production', '--no-analytics', '--log-level', 'WARN'],
    ],
    env: { MEILI_MASTER_KEY: meilisearchKey },
  }),

  async probe(settings) {
    const url = `${variablesOf(settings).BRAIN_MEILISEARCH_URL}/health`;
    const response = await fetch(url, { signal: AbortSignal.timeout(5000) });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
  },
};

const neo4j = {
  prepare(folder, { ports, neo4jPassword }) {
    const configuration = [
      'server.bolt.enabled=true',
      `server.bolt.listen_address=${HOST}:${ports.neo4j}`,
      `server.bolt.advertised_address=${HOST}:${ports.neo4j}`,
      'server.bolt.telemetry.enabled=false',
      'server.http.enabled=false',
      'server.memory.pagecache.size=1g',
      'dbms.security.auth_enabled=true',
      'dbms.usage_report.enabled=false',
      'db.tx_log.preallocate=false',
    ];
    writeFileSync(join(folder, 'neo4j.conf'), `${configuration.join('\n')}\n`);
    const opened = ['java.nio', 'java.io', 'sun.nio.ch'].map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`);
    const java = ['-cp', neo4jClassPath(), '-Xms1g', '-Xmx2g', '-Dfile.encoding=UTF-8', ...opened];
    if (!existsSync(join(folder, 'data', 'dbms', 'auth.ini'))) {
      const env = { ...process.env, NEO4J_HOME: folder, NEO4J_CONF: folder };
      run('java', [...java, 'org.neo4j.cli.AdminTool', 'dbms', 'set-initial-password', neo4jPassword], { env });
    }
    return {
      command: 'java',
      args: [...java, 'org.neo4j.server.CommunityEntryPoint', `--home-dir=${folder}`, `--config-dir=${folder}`],
    };
  },

  async probe(settings) {
    const { auth, driver } = await import('neo4j-driver');
    const { BRAIN_NEO4J_URL: url, BRAIN_NEO4J_USER: user, BRAIN_NEO4J_PASSWORD: password } = variablesOf(settings);
    const client = driver(url, auth.basic(user, password), { telemetryDisabled: true });
    try {
      await client.session().run('RETURN 1');
    } finally {
      await client.close();
    }
  },
};

/** `prepare` gives a command line that names the server's folder. `probe` rejects until the server answers. */
export const SERVERS = { temporal, neo4j, meilisearch };
