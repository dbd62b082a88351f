import { resolveCommit } from '../../adapters/git/refs.ts';
import { sortBy } from '../../memory/collections.ts';
import { BrainError } from '../../memory/errors.ts';
import { Forgotten, tombstoneKey } from '../../memory/forgetting.ts';
import { sourceId } from '../../memory/ids.ts';
import { namedKey } from '../../memory/keys.ts';
import type { Memory, Source } from '../../memory/records.ts';
import { ANY_SESSION } from '../../memory/sessions/names.ts';
import { partOfThreadName, sectionOfName } from '../../memory/sources/names.ts';
import type { Brain } from '../session.ts';

const SHORTEST_PREFIX = 4;
const MOST_MATCHES = 6;

export function isSource(record: Memory | Source): record is Source {
  return 'ref' in record;
}

/** The sources that a reference names, in any presence. `doc:<path>` names all sections of the doc, and `pr:<n>` all posts. */
export async function sourcesByRef({ store, repository }: Brain, ref: string): Promise<Source[]> {
  if (ref.startsWith('commit:')) {
    const revision = ref.slice('commit:'.length);
    const isHash = /^[0-9a-f]{7,64}$/i.test(revision);
    const sha = isHash ? revision.toLowerCase() : repository && (await resolveCommit(repository, revision));
    const named = sha ? await store.sourcesByKey([namedKey(`commit:${sha}`)]) : [];
    const commits = named.filter((source) => source.ref.startsWith(`commit:${sha}`));
    if (commits.length > 1) throw new BrainError('usage', `${ref} fits several commits. Give more of the hash.`);
    return commits;
  }
  if (/^session:[^#]{4,}$/.test(ref)) {
    const heads = (await store.sourcesByKey([namedKey(ANY_SESSION)])).filter((head) => head.ref.startsWith(ref));
    const [only] = heads;
    if (heads.length > 1 && !heads.some((head) => head.ref === ref))
      throw new BrainError('usage', `${ref} fits several sessions. Give more of its id.`);
    if (only && heads.length === 1) return store.sourcesByKey([namedKey(partOfThreadName(only.ref))]);
  }
  const name = ref.startsWith('doc:') ? sectionOfName(ref.replace(/^doc:(?:\.\/)?/, '')) : partOfThreadName(ref);
  const parts = await store.sourcesByKey([namedKey(name)]);
  return parts.length > 0 ? sortBy(parts, (source) => [source.line ?? 0, source.ref]) : store.sources([sourceId(ref)]);
}

async function recordsByPrefix({ store }: Brain, prefix: string): Promise<(Memory | Source)[]> {
  if (prefix.length < SHORTEST_PREFIX) {
    throw new BrainError('usage', `"${prefix}" is too short for an id. Give at least ${SHORTEST_PREFIX} characters.`);
  }
  const ids = await store.ids({ prefix, limit: MOST_MATCHES });
  const [memories, sources] = await Promise.all([store.memories(ids), store.sources(ids)]);
  return [...memories, ...sources.filter((source) => source.presence === 'present')];
}

/** Finds a memory or source by its id, a unique prefix of it, an alias, a source's reference or a commit hash. */
export async function findRecord(brain: Brain, typed: string): Promise<Memory | Source> {
  const name = typed.replace(/^\[|\]$/g, '');
  const present = async (ref: string) =>
    (await sourcesByRef(brain, ref)).filter((each) => each.presence === 'present').slice(0, 1);
  const id = name.toLowerCase();
  const byName = await (name.includes(':') ? present(name) : recordsByPrefix(brain, id));
  const [record, ...others] = byName.length === 0 && /^[0-9a-f]{7,}$/.test(id) ? await present(`commit:${id}`) : byName;
  if (record && others.length === 0) return record;
  if (record) {
    throw new BrainError(
      'usage',
      `"${name}" fits several ids: ${byName.map((each) => each.id).join(', ')}. Give more of it.`,
    );
  }
  if (new Forgotten(await brain.store.tombstones()).has(tombstoneKey.id(id))) {
    throw new BrainError('failure', `[${id}] was forgotten.`);
  }
  throw new BrainError('failure', `Project ${brain.project.name} has nothing called "${name}". Recall shows the ids.`);
}

export async function findMemory(brain: Brain, typed: string): Promise<Memory> {
  const record = await findRecord(brain, typed);
  if (!isSource(record)) return record;
  throw new BrainError(
    'usage',
    `"${typed}" is a raw source (${record.ref}), not a memory. Only a memory has a status to change.`,
  );
}
