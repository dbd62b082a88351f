import { BrainError } from '../../memory/errors.ts';
import type { Graph } from './graph.ts';

function unique(name: string, label: string, ...properties: string[]): string {
  return `CREATE CONSTRAINT ${name} IF NOT EXISTS FOR (n:${label}) REQUIRE (${properties.map((each) => `n.${each}`).join()}) IS UNIQUE`;
}

function index(name: string, label: string, ...properties: string[]): string {
  return `CREATE INDEX ${name} IF NOT EXISTS FOR (n:${label}) ON (${properties.map((each) => `n.${each}`).join()})`;
}

/** Append only. Neo4j cannot change its schema and its data in one transaction, so each statement is safe to repeat. */
const MIGRATIONS: readonly string[][] = [
  [
    unique('format_name', 'Format', 'name'),
    unique('project_id', 'Project', 'id'),
    unique('project_alias', 'ProjectAlias', 'alias'),
    unique('record_id', 'Record', 'project', 'id'),
    unique('alias_id', 'Alias', 'project', 'id'),
    unique('name_key', 'Name', 'project', 'key'),
    unique('path_id', 'Path', 'project', 'id'),
    unique('verdict_id', 'Verdict', 'project', 'id'),
    unique('amendment_key', 'Amendment', 'project', 'memoryId', 'type'),
    unique('tombstone_key', 'Tombstone', 'project', 'key'),
    unique('state_key', 'State', 'project', 'key'),
    index('amendment_project', 'Amendment', 'project'),
    index('amendment_memory', 'Amendment', 'project', 'memoryId'),
    index('tombstone_project', 'Tombstone', 'project'),
    index('source_kind', 'Source', 'project', 'presence', 'kind'),
    index('memory_date', 'Memory', 'project', 'date'),
    index('memory_kind', 'Memory', 'project', 'layer', 'kind'),
    index('queued_to_index', 'Record', 'project', 'indexTicket'),
    index('queued_to_deduplicate', 'Record', 'project', 'deduplicateTicket'),
    index('queued_to_extract', 'Record', 'project', 'extractTicket'),
    index('queued_to_relate', 'Record', 'project', 'relateTicket'),
    index('queued_to_verify', 'Record', 'project', 'verifyTicket'),
    'CALL db.awaitIndexes(300)',
  ],
];

export async function migrate(graph: Graph): Promise<void> {
  const [stored] = await graph.rows<{ version: number }>(
    "MATCH (f:Format {name: 'brain'}) RETURN f.version AS version",
  );
  const format = stored?.version ?? 0;
  if (format > MIGRATIONS.length) {
    throw new BrainError('failure', 'The Neo4j database was written by a newer Project Brain. Upgrade to open it.');
  }
  for (const [position, statements] of MIGRATIONS.entries()) {
    if (position < format) continue;
    for (const statement of statements) await applyOnce(graph, statement);
    await graph.rows("MERGE (f:Format {name: 'brain'}) SET f.version = toInteger($version)", { version: position + 1 });
  }
}

/** A worker and a command that start together race to make the same constraint, and the loser gets an error. */
async function applyOnce(graph: Graph, statement: string): Promise<void> {
  const apply = (): Promise<unknown> => graph.transaction((run) => run(statement));
  await apply().catch(apply);
}
