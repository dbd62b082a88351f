import type {
  Amendment,
  Link,
  LinkType,
  Memory,
  MemoryKind,
  Project,
  Scope,
  Source,
  Tombstone,
  Verdict,
} from './records.ts';

import type { Journal } from './sessions/journal.ts';

/** The pipeline steps that a stored record can wait for. */
export const STEPS = ['deduplicate', 'index', 'extract', 'relate', 'verify'] as const;
export type Step = (typeof STEPS)[number];

export interface Task {
  step: Step;
  /** The id of a source or memory. For `index` it may be one that was removed. */
  id: string;
  /** From 0, the default, to 9. */
  priority?: number;
}

export interface QueuedTask extends Task {
  /** Differs each time the task is queued, so that finishing old work never clears newer work. */
  ticket: string;
}

/** Everything in one `Changes` is stored together or not at all. Removals come first. */
export interface Changes {
  /** Write only if this state key still holds this value (null: unset), compared as JSON. */
  guard?: { key: string; value: unknown };
  /** Ids of sources and memories, removed with their keys, aliases, verdicts and outgoing links. Amendments stay. */
  remove?: string[];
  /** Each replaces the source of its id, with its `keysOf` and `linksOf`. */
  sources?: Source[];
  /** Each replaces the memory of its id, with its aliases and `linksOf`. An alias goes to its latest claimant. */
  memories?: Memory[];
  /** Each replaces the verdict of its memory, with its `placeKeysOf`. */
  verdicts?: Verdict[];
  /** Each replaces the amendment of its memory and type. */
  amendments?: Amendment[];
  removeAmendments?: Pick<Amendment, 'memoryId' | 'type'>[];
  tombstones?: Tombstone[];
  removeTombstones?: string[];
  /** JSON values by key; null unsets. */
  state?: Record<string, unknown>;
  /** Applied before `enqueue`. A task whose ticket has changed stays queued. */
  finish?: QueuedTask[];
  enqueue?: Task[];
}

/** `asserted` is what people and agents remembered; `extracted` is what the pipeline derived. */
export type Layer = 'asserted' | 'extracted';

export function layerOf({ origin }: { origin: Memory['origin'] | null }): Layer {
  return origin === 'person' || origin === 'agent' ? 'asserted' : 'extracted';
}

export interface MemoryQuery {
  kind?: MemoryKind;
  layer?: Layer;
  scope?: Scope;
  /** As stored, before amendments. */
  status?: Memory['status'];
  /** Both descend. `importance` breaks ties by date, and both then by descending id. */
  order: 'date' | 'importance';
  /** The last memory of the previous page. */
  after?: Pick<Memory, 'id' | 'date' | 'importance'>;
  limit: number;
}

export interface StoreCounts {
  /** Present sources only. */
  sources: Partial<Record<Source['kind'], number>>;
  memories: Partial<Record<MemoryKind, number>>;
  queued: Partial<Record<Step, number>>;
}

/** The truth about one project. Reads by id leave out what is not stored, in no promised order. */
export interface Store {
  /** Durable once it resolves. Resolves to false, having written nothing, if the guard fails. */
  write(changes: Changes): Promise<boolean>;
  sources(ids: string[]): Promise<Source[]>;
  /** The sources, each once, for which `keysOf` gives any of these keys. */
  sourcesByKey(keys: string[]): Promise<Source[]>;
  /** Finds by id or by alias, each memory once. */
  memories(ids: string[]): Promise<Memory[]>;
  listMemories(query: MemoryQuery): Promise<Memory[]>;
  /** Ids of sources and memories, and aliases, that start with `prefix` and sort after `after`, ascending. */
  ids(range: { prefix?: string; after?: string; limit: number }): Promise<string[]>;
  linksTo(type: LinkType, targets: string[]): Promise<Link[]>;
  /** The newest commits that touch a path and, if one is given, have this code term. */
  latestCommits(path: string, term: string | null, limit: number): Promise<Source[]>;
  verdicts(ids: string[]): Promise<Verdict[]>;
  /** The verdicts, each once, for which `placeKeysOf` gives any of these keys: for each key those of highest `rankAt`. */
  verdictsAt(keys: string[], mostEach?: number): Promise<Verdict[]>;
  /** The ids, each once, of the memories that are `about` any of these keys and have no verdict. */
  unplacedAt(keys: string[]): Promise<string[]>;
  /** Those of the given memories, or all of them. */
  amendments(memoryIds?: string[]): Promise<Amendment[]>;
  tombstones(): Promise<Tombstone[]>;
  state<Value>(key: string): Promise<Value | null>;
  /** The values of those keys that are set. */
  states<Value>(keys: string[]): Promise<Map<string, Value>>;
  /** The highest priority first, and then the most recently queued. */
  queued(step: Step, limit?: number): Promise<QueuedTask[]>;
  counts(): Promise<StoreCounts>;
  /** Clears removed content from journals and free space, as far as the engine allows. */
  scrub(): Promise<void>;
}

/** A record as the index knows it. Each field holds terms from `tokenize`, joined by single spaces. */
export interface IndexEntry {
  id: string;
  title: string;
  body: string;
  code: string;
  /** Scales the entry's relevance. The index only carries it. */
  weight: number;
}

export interface Candidates {
  entries: IndexEntry[];
  /** For each query term that is indexed, how many entries hold it in any field. */
  frequencies: Map<string, number>;
  /** The number of entries in the index. */
  total: number;
}

/** A cache of the store, for one project. It supplies candidates; ranking happens above it. */
export interface SearchIndex {
  /** True once searches see the change, false if it is still under way after `patienceMs`. Rejects if it failed. */
  update(entries: IndexEntry[], removedIds: string[], patienceMs?: number): Promise<boolean>;
  /** Replaces every entry. Searches see the old entries until the new ones are complete. */
  rebuild(batches: AsyncIterable<IndexEntry[]>): Promise<void>;
  /** About `limit` entries that are likely to match the distinct `terms` best. Any one term is a match. */
  candidates(terms: string[], limit: number): Promise<Candidates>;
  size(): Promise<number>;
}

/** The projects of a deployment, and the aliases (names, URLs, folders) that lead to each. */
export interface Catalog {
  /** The project of each alias that is known. */
  find(aliases: string[]): Promise<Map<string, Project>>;
  /** Adds or replaces the project, and points these aliases at it. Its other aliases stay. */
  save(project: Project, aliases: string[]): Promise<void>;
  list(): Promise<(Project & { aliases: string[] })[]>;
}

export interface ProjectStorage {
  store: Store;
  index: SearchIndex;
  /** Embedded only, as hooks are. With `ifAny` it gives null where no hook has run, and creates nothing. */
  journal?: { (): Journal; (ifAny: true): Journal | null };
}

/** Where a deployment keeps everything. */
export interface Storage {
  deployment: 'embedded' | 'team';
  catalog: Catalog;
  /** Where a project's data is, in words for a person. */
  locationOf(projectId: string): string;
  open(projectId: string): Promise<ProjectStorage>;
  close(): Promise<void>;
}
