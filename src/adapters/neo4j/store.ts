import { unique } from '../../memory/collections.ts';
import { type MemoryQuery, STEPS, type Store, type StoreCounts } from '../../memory/ports.ts';
import type { Link } from '../../memory/records.ts';
import type { Graph, Parameters } from './graph.ts';
import { RELATIONSHIPS } from './vocabulary.ts';
import { writeChanges } from './write.ts';

function listingOf(query: MemoryQuery): string {
  const order = query.order === 'date' ? ['date', 'id'] : ['importance', 'date', 'id'];
  const filters = (['layer', 'kind', 'scope', 'status'] as const)
    .filter((name) => query[name])
    .map((name) => `m.${name} = $${name}`);
  const isBefore = order.reduceRight(
    (tie, name) => `(m.${name} < $after.${name} OR (m.${name} = $after.${name} AND ${tie}))`,
    'false',
  );
  const start = query.after && query.order === 'date' ? 'm.date <= $after.date' : 'm.date IS NOT NULL';
  return `MATCH (m:Memory {project: $project}) WHERE ${[start, ...filters, ...(query.after ? [isBefore] : [])].join(' AND ')}
    WITH m ORDER BY m.project DESC, ${order.map((name) => `m.${name} DESC`).join()} LIMIT toInteger($limit) RETURN m.json AS json`;
}

const ID_RANGE = `WHERE n.project = $project AND n.id >= $from AND n.id < $to AND n.id <> $after`;
const FIRST_IDS = 'RETURN n.id AS id ORDER BY n.project, n.id LIMIT toInteger($limit)';

const COUNTS = [
  "MATCH (n:Source {project: $project, presence: 'present'}) WHERE n.kind IS NOT NULL RETURN 'sources' AS group, n.kind AS name, count(*) AS count",
  "MATCH (n:Memory {project: $project}) WHERE n.layer IS NOT NULL AND n.kind IS NOT NULL RETURN 'memories' AS group, n.kind AS name, count(*) AS count",
  ...STEPS.map(
    (step) =>
      `MATCH (n:Record {project: $project}) WHERE n.${step}Ticket IS NOT NULL RETURN 'queued' AS group, '${step}' AS name, count(*) AS count`,
  ),
].join(' UNION ALL ');

export function neo4jStore(graph: Graph, project: string): Store {
  const rows = <Row>(cypher: string, parameters?: Parameters): Promise<Row[]> =>
    graph.rows(cypher, { ...parameters, project });
  const documents = <Value>(cypher: string, parameters?: Parameters): Promise<Value[]> =>
    graph.documents(cypher, { ...parameters, project });
  const eachOf = async <Value>(values: string[], cypher: string): Promise<Value[]> =>
    values.length > 0
      ? documents(`UNWIND $values AS value ${cypher} RETURN n.json AS json`, { values: unique(values) })
      : [];

  return {
    write: (changes) => writeChanges(graph, project, changes),

    sources: (ids) => eachOf(ids, 'MATCH (n:Record {project: $project, id: value}) WITH n WHERE n.ref IS NOT NULL'),

    sourcesByKey: (keys) =>
      eachOf(keys, 'MATCH (:Name {project: $project, key: value})<-[:FILED_UNDER]-(n) WITH DISTINCT n'),

    memories: (ids) =>
      eachOf(
        ids,
        `CALL (value) {
           MATCH (n:Record {project: $project, id: value}) WHERE n.layer IS NOT NULL RETURN n
           UNION ALL MATCH (:Alias {project: $project, id: value})-[:ALIAS_OF]->(n) RETURN n
         } WITH DISTINCT n`,
      ),

    listMemories({ after, ...query }) {
      const position = after ? { id: after.id, date: after.date, importance: after.importance } : null;
      return documents(listingOf({ ...query, after }), { ...query, after: position });
    },

    async ids({ prefix = '', after = '', limit }) {
      const found = await rows<{ id: string }>(
        `CALL () { MATCH (n:Record) ${ID_RANGE} AND n.kind IS NOT NULL ${FIRST_IDS} UNION MATCH (n:Alias) ${ID_RANGE} ${FIRST_IDS} }
         RETURN id ORDER BY id LIMIT toInteger($limit)`,
        { from: prefix > after ? prefix : after, to: `${prefix}\uffff`, after, limit },
      );
      return found.map(({ id }) => id);
    },

    async linksTo(type, targets) {
      if (targets.length === 0) return [];
      const { type: relationship, target } = RELATIONSHIPS[type];
      return rows<Link>(
        `UNWIND $targets AS to MATCH (:${target} {project: $project, id: to})<-[:${relationship}]-(n) RETURN n.id AS from, $type AS type, to`,
        { targets: unique(targets), type },
      );
    },

    latestCommits: (path, term, limit) =>
      documents(
        `MATCH (:Path {project: $project, id: $path})<-[:${RELATIONSHIPS.touches.type}]-(n) WHERE n.kind = 'commit' AND n.json CONTAINS $term
         RETURN n.json AS json ORDER BY n.date DESC, n.id LIMIT toInteger($limit)`,
        { path, term: term ? JSON.stringify(term) : '{', limit },
      ),

    verdicts: (ids) => eachOf(ids, 'MATCH (n:Verdict {project: $project, id: value})'),

    verdictsAt: (keys, mostEach = 2 ** 30) =>
      documents(
        `UNWIND $keys AS key CALL (key) {
           MATCH (:Path {project: $project, id: key})<-[found:FOUND_AT]-(n) RETURN n ORDER BY found.rank DESC, n.id LIMIT toInteger($mostEach)
         } WITH DISTINCT n RETURN n.json AS json`,
        { keys, mostEach },
      ),

    async unplacedAt(keys) {
      const found = await rows<{ id: string }>(
        `UNWIND $keys AS key MATCH (:Path {project: $project, id: key})<-[:ABOUT]-(n)
         WHERE NOT EXISTS { MATCH (v:Verdict {project: $project, id: n.id}) } RETURN DISTINCT n.id AS id`,
        { keys },
      );
      return found.map(({ id }) => id);
    },

    amendments: (memoryIds) =>
      memoryIds
        ? eachOf(memoryIds, 'MATCH (n:Amendment {project: $project, memoryId: value})')
        : documents('MATCH (n:Amendment {project: $project}) RETURN n.json AS json'),

    tombstones: () => documents('MATCH (n:Tombstone {project: $project}) RETURN n.json AS json'),

    state: async <Value>(key: string) =>
      (await eachOf<Value>([key], 'MATCH (n:State {project: $project, key: value})'))[0] ?? null,

    async states(keys) {
      const found = await rows<{ key: string; json: string }>(
        'UNWIND $keys AS key MATCH (n:State {project: $project, key: key}) RETURN key, n.json AS json',
        { keys },
      );
      return new Map(found.map(({ key, json }) => [key, JSON.parse(json)]));
    },

    async queued(step, limit = 2 ** 30) {
      const tasks = await rows<{ id: string; ticket: number }>(
        `MATCH (n:Record {project: $project}) WHERE n.${step}Ticket IS NOT NULL
         WITH n ORDER BY n.project DESC, n.${step}Ticket DESC LIMIT toInteger($limit) RETURN n.id AS id, n.${step}Ticket AS ticket`,
        { limit },
      );
      return tasks.map(({ id, ticket }) => ({ step, id, ticket: String(ticket) }));
    },

    async counts() {
      const counts: Record<keyof StoreCounts, Record<string, number>> = { sources: {}, memories: {}, queued: {} };
      for (const { group, name, count } of await rows<{ group: keyof StoreCounts; name: string; count: number }>(
        COUNTS,
      )) {
        if (count > 0) counts[group][name] = count;
      }
      return counts;
    },

    // Neo4j's transaction log keeps removed content until its retention ends, and no statement clears it.
    scrub: async () => undefined,
  };
}
