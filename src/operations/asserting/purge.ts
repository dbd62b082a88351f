import { memoriesCiting } from '../../activities/deduplicate.ts';
import { FORGETTINGS, writeUnlessForgotten } from '../../activities/guarded.ts';
import { type Revision, sourceChanges, tasksFor } from '../../activities/source-changes.ts';
import { byId, unique, uniqueBy } from '../../memory/collections.ts';
import {
  Forgotten,
  findingSentences,
  forgottenSource,
  tombstoneKey,
  wholeSourceKeys,
} from '../../memory/forgetting.ts';
import { sourceId } from '../../memory/ids.ts';
import type { Store } from '../../memory/ports.ts';
import type { Memory, Source } from '../../memory/records.ts';
import { isWordingName } from '../../memory/sources/names.ts';
import { namesOf } from '../reading/items.ts';

export interface Target {
  memories: Memory[];
  /** These go whole, with every memory that cites them. */
  sources: Source[];
  /** References to keep out, whatever they hold in future. */
  refs: string[];
}

export interface Purged {
  memories: string[];
  sources: string[];
}

interface Erasure extends Revision {
  stored: Source;
  keys: string[];
}

/** A guide's section holds more than one decision's passage, so it loses only that. Any other source goes whole. */
function erase(source: Source, isTarget: boolean): Erasure {
  if (isTarget || source.role !== 'guide' || source.presence !== 'present') {
    return { stored: source, next: forgottenSource(source), keys: wholeSourceKeys(source) };
  }
  const sentences = findingSentences(source);
  const keys = [...sentences, ...source.names.filter(isWordingName)].map(tombstoneKey.quote);
  const text = new Forgotten(keys.map((key) => ({ key }))).cutSentences(source.text);
  const names = source.names.filter((name) => !isWordingName(name));
  return { stored: source, next: { ...source, text, names, mentions: [], finding: null, reading: undefined }, keys };
}

/** Removes the target and leaves its tombstones, in one write. */
export function purge(store: Store, target: Target): Promise<Purged> {
  return writeUnlessForgotten(store, async (_, forgettings) => {
    const targeted = byId(target.sources);
    const memories = uniqueBy(
      [...target.memories, ...(await memoriesCiting(store, [...targeted.keys()]))],
      ({ id }) => id,
    );
    const cited = await store.sources(
      unique([...targeted.keys(), ...memories.flatMap((memory) => memory.sources.map(sourceId))]),
    );
    const erasures = cited.map((source) => erase(source, targeted.has(source.id)));
    const changes = await sourceChanges(store, erasures);

    const ids = memories.map((memory) => memory.id);
    const keys = [
      ...memories.flatMap(namesOf).map(tombstoneKey.id),
      ...memories.filter(({ sources }) => sources.length === 0).map(({ text }) => tombstoneKey.remembered(text)),
      ...erasures.flatMap((erasure) => erasure.keys),
      ...target.refs.map(tombstoneKey.source),
    ];
    const date = new Date().toISOString();
    return {
      changes: {
        ...changes,
        remove: ids,
        removeAmendments: await store.amendments(memories.flatMap(namesOf)),
        tombstones: unique(keys).map((key) => ({ key, date })),
        enqueue: [...(changes.enqueue ?? []), ...tasksFor('index', ids)],
        state: { [FORGETTINGS]: forgettings + 1 },
      },
      result: { memories: ids, sources: cited.map((source) => source.ref) },
    };
  });
}
