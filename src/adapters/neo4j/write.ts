import { groupBy, unique } from '../../memory/collections.ts';
import { keysOf } from '../../memory/keys.ts';
import { linksOf, placeKeysOf, rankAt } from '../../memory/links.ts';
import { type Changes, layerOf, STEPS } from '../../memory/ports.ts';
import type { Memory, Source } from '../../memory/records.ts';
import type { Graph, Parameters, Run } from './graph.ts';
import { KIND_LABELS, RELATIONSHIPS } from './vocabulary.ts';

/** Runs a statement for each of `rows`, as `row`, within one project. */
type ForEach = (rows: unknown[], cypher: string) => Promise<void>;

/** A ticket's leading digit is its priority, so one index orders a queue. */
const PRIORITY_STEP = 1e14;

const RECORD = 'Record {project: $project, id: row.id}';
const IS_UNUSED = `n.json IS NULL AND ${STEPS.map((step) => `n.${step}Ticket IS NULL`).join(' AND ')} AND NOT (n)--()`;

/** Beside the whole record as JSON, a node has what is queried and what a person wants to see. */
function propertiesOf(record: Source | Memory): Parameters {
  const { kind, title, date, author, trusted } = record;
  const shared = { kind, title, date, author, trusted, json: JSON.stringify(record) };
  if ('ref' in record) return { ...shared, ref: record.ref, presence: record.presence };
  const { reason, status, importance, scope } = record;
  return { ...shared, reason, status, importance, scope, layer: layerOf(record) };
}

/** A node outlives its record for as long as a link ends at it or a task waits for it. */
async function clearRecords(forEach: ForEach, ids: string[]): Promise<void> {
  const rows = ids.map((id) => ({ id }));
  await forEach(
    rows,
    `MATCH (r:${RECORD}) WHERE r.json IS NOT NULL
     CALL (r) { MATCH (r)<-[:ALIAS_OF]-(alias) DETACH DELETE alias }
     REMOVE r:Source:Memory:${Object.values(KIND_LABELS).join(':')}
     SET r = r {.project, .id, ${STEPS.map((step) => `.${step}Ticket`).join()}}
     WITH r MATCH (r)-[link]->(n) DELETE link
     WITH DISTINCT n WHERE ${IS_UNUSED} DELETE n`,
  );
}

async function writeRecords(forEach: ForEach, { remove = [], sources = [], memories = [] }: Changes): Promise<void> {
  const records = [...sources, ...memories];
  await clearRecords(forEach, unique([...remove, ...records.map(({ id }) => id)]));
  for (const [labels, same] of groupBy(records, (record) => [
    `${'ref' in record ? 'Source' : 'Memory'}:${KIND_LABELS[record.kind]}`,
  ])) {
    const rows = same.map((record) => ({
      id: record.id,
      properties: propertiesOf(record),
      keys: 'ref' in record ? keysOf(record) : [],
    }));
    await forEach(
      rows,
      `MERGE (r:${RECORD}) SET r:${labels}, r += row.properties
       FOREACH (key IN row.keys | MERGE (n:Name {project: $project, key: key}) CREATE (r)-[:FILED_UNDER]->(n))`,
    );
  }
  await forEach(
    memories.flatMap(({ id, aliases }) => aliases.map((alias) => ({ id, alias }))),
    `MATCH (r:${RECORD}) MERGE (a:Alias {project: $project, id: row.alias})
     WITH r, a CALL (r, a) { OPTIONAL MATCH (a)-[old:ALIAS_OF]->() DELETE old CREATE (a)-[:ALIAS_OF]->(r) }`,
  );
  for (const [kind, links] of groupBy(records.flatMap(linksOf), (link) => [link.type])) {
    const { type, target } = RELATIONSHIPS[kind];
    await forEach(
      [...groupBy(links, (link) => [link.to])].map(([id, ending]) => ({ id, from: ending.map((link) => link.from) })),
      `MERGE (target:${target} {project: $project, id: row.id})
       WITH row, target UNWIND row.from AS id MATCH (r:Record {project: $project, id: id}) CREATE (r)-[:${type}]->(target)`,
    );
  }
}

async function writeVerdicts(forEach: ForEach, { remove = [], verdicts = [] }: Changes): Promise<void> {
  await forEach(
    [...remove, ...verdicts.map(({ id }) => id)].map((id) => ({ id })),
    `MATCH (v:Verdict {project: $project, id: row.id}) WITH v, [(v)-->(n) | n] AS places DETACH DELETE v
     WITH places UNWIND places AS n WITH DISTINCT n WHERE NOT (n)--() DELETE n`,
  );
  await forEach(
    verdicts.map((verdict) => ({
      id: verdict.id,
      json: JSON.stringify(verdict),
      keys: placeKeysOf(verdict).map((id) => ({ id, rank: rankAt(id, verdict) })),
    })),
    `CREATE (v:Verdict {project: $project, id: row.id, json: row.json})
     FOREACH (key IN row.keys | MERGE (n:Path {project: $project, id: key.id}) CREATE (v)-[:FOUND_AT {rank: key.rank}]->(n))`,
  );
}

async function writeAssertions(forEach: ForEach, changes: Changes): Promise<void> {
  const amendment = 'n:Amendment {project: $project, memoryId: row.memoryId, type: row.type}';
  const tombstone = 'n:Tombstone {project: $project, key: row.key}';
  const withJson = <Value>(values: Value[] = []): Value[] =>
    values.map((value) => ({ ...value, json: JSON.stringify(value) }));
  await forEach(changes.removeAmendments ?? [], `MATCH (${amendment}) DELETE n`);
  await forEach(
    (changes.removeTombstones ?? []).map((key) => ({ key })),
    `MATCH (${tombstone}) DELETE n`,
  );
  await forEach(
    withJson(changes.amendments),
    `MERGE (${amendment}) SET n.successor = row.successor, n.json = row.json`,
  );
  await forEach(withJson(changes.tombstones), `MERGE (${tombstone}) SET n.json = row.json`);
}

async function writeProgress(
  forEach: ForEach,
  { state = {}, finish = [], enqueue = [], remove = [] }: Changes,
  firstTicket: number,
): Promise<void> {
  await forEach(
    Object.entries(state).map(([key, value]) => ({ key, json: value === null ? null : JSON.stringify(value) })),
    'MERGE (n:State {project: $project, key: row.key}) SET n.json = row.json WITH n WHERE n.json IS NULL DELETE n',
  );
  for (const step of STEPS) {
    await forEach(
      finish.filter((task) => task.step === step).map(({ id, ticket }) => ({ id, ticket: Number(ticket) })),
      `MATCH (n:${RECORD}) WHERE n.${step}Ticket = row.ticket REMOVE n.${step}Ticket WITH n WHERE ${IS_UNUSED} DELETE n`,
    );
    await forEach(
      enqueue.flatMap((task, position) =>
        task.step === step
          ? [{ id: task.id, ticket: (task.priority ?? 0) * PRIORITY_STEP + firstTicket + position }]
          : [],
      ),
      `MERGE (n:${RECORD}) SET n.${step}Ticket = row.ticket`,
    );
  }
  await forEach(
    remove.map((id) => ({ id })),
    `MATCH (n:${RECORD}) WHERE ${IS_UNUSED} DELETE n`,
  );
}

/** Takes the project's lock until the transaction ends, so its writes never deadlock and a guard holds. */
async function lockProject(
  run: Run,
  project: string,
  { guard, enqueue = [] }: Changes,
): Promise<{ firstTicket: number; guarded: string | null }> {
  const [row] = await run<{ tickets: number; guarded: string | null }>(
    `MERGE (p:Project {id: $project}) SET p.locked = true
     WITH p SET p.tickets = coalesce(p.tickets, 0) + $count REMOVE p.locked
     WITH p OPTIONAL MATCH (s:State {project: $project, key: $key}) RETURN p.tickets AS tickets, s.json AS guarded`,
    { project, count: enqueue.length, key: guard?.key ?? '' },
  );
  return { firstTicket: (row?.tickets ?? 0) - enqueue.length, guarded: row?.guarded ?? null };
}

export function writeChanges(graph: Graph, project: string, changes: Changes): Promise<boolean> {
  return graph.transaction(async (run) => {
    const { firstTicket, guarded } = await lockProject(run, project, changes);
    if (changes.guard && (guarded ?? 'null') !== JSON.stringify(changes.guard.value)) return false;
    const forEach: ForEach = async (rows, cypher) => {
      if (rows.length > 0) await run(`UNWIND $rows AS row ${cypher}`, { project, rows });
    };
    await writeRecords(forEach, changes);
    await writeVerdicts(forEach, changes);
    await writeAssertions(forEach, changes);
    await writeProgress(forEach, changes, firstTicket);
    return true;
  });
}
