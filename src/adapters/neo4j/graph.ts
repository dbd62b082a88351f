import { auth, type Driver, driver, Neo4jError, type QueryResult } from 'neo4j-driver';
import { BrainError } from '../../memory/errors.ts';

export interface Neo4jSettings {
  url: string;
  user: string;
  password: string;
  /** Undefined for the user's home database. */
  database: string | undefined;
}

export type Parameters = Record<string, unknown>;
export type Run = <Row>(cypher: string, parameters?: Parameters) => Promise<Row[]>;

const CONNECT_TIMEOUT_MS = 10_000;
/** Long enough for a deadlock or a change of leader. Longer outages are for the caller to wait out. */
const RETRY_TIME_MS = 2000;

function explain(error: unknown, url: string): unknown {
  if (!(error instanceof Neo4jError)) return error;
  const options = { cause: error };
  if (error.code.includes('.Security.')) {
    return new BrainError(
      'failure',
      `Neo4j at ${url} refused the login: ${error.message} Check BRAIN_NEO4J_USER and BRAIN_NEO4J_PASSWORD.`,
      options,
    );
  }
  // A server that shuts down ends its transactions with codes that the driver does not count as passing.
  if (error.retryable || !/^Neo\.ClientError\.(?!Transaction)/.test(error.code)) {
    return new BrainError(
      'outage',
      `Neo4j at ${url} is unavailable (${error.code}). Check that it runs, and BRAIN_NEO4J_URL.`,
      options,
    );
  }
  return new BrainError('failure', `Neo4j at ${url} failed: ${error.message}`, options);
}

function rowsOf<Row>({ records }: QueryResult): Row[] {
  return records.map((record) => record.toObject() as Row);
}

/** One Neo4j database. Reads go to the leader too, so that every process sees every acknowledged write. */
export class Graph {
  readonly #settings: Neo4jSettings;
  readonly #driver: Driver;

  constructor(settings: Neo4jSettings) {
    this.#settings = settings;
    this.#driver = driver(settings.url, auth.basic(settings.user, settings.password), {
      disableLosslessIntegers: true,
      telemetryDisabled: true,
      connectionTimeout: CONNECT_TIMEOUT_MS,
      maxTransactionRetryTime: RETRY_TIME_MS,
    });
  }

  rows: Run = (cypher, parameters) => this.#inSession(async (session) => rowsOf(await session.run(cypher, parameters)));

  /** The parsed `json` column of each row. */
  async documents<Value>(cypher: string, parameters?: Parameters): Promise<Value[]> {
    return (await this.rows<{ json: string }>(cypher, parameters)).map((row) => JSON.parse(row.json));
  }

  transaction<Result>(work: (run: Run) => Promise<Result>): Promise<Result> {
    return this.#inSession((session) =>
      session.executeWrite((transaction) =>
        work(async (cypher, parameters) => rowsOf(await transaction.run(cypher, parameters))),
      ),
    );
  }

  close(): Promise<void> {
    return this.#driver.close();
  }

  async #inSession<Result>(work: (session: ReturnType<Driver['session']>) => Promise<Result>): Promise<Result> {
    const session = this.#driver.session({ database: this.#settings.database, fetchSize: -1 });
    try {
      return await work(session);
    } catch (error) {
      throw explain(error, this.#settings.url);
    } finally {
      await session.close();
    }
  }
}
