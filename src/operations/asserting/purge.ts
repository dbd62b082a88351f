import { memoriesCiting } from '../../activities/deduplicate.ts';
import { familyOf } from '../../activities/family.ts';
import { FORGETTINGS, writeUnlessForgotten } from '../../activities/guarded.ts';
import { storedSession } from '../../activities/sessions/handoffs.ts';
import { type Revision, sourceChanges, tasksFor } from '../../activities/source-changes.ts';
import { byId, unique, uniqueBy } from '../../memory/collections.ts';
import {
  Forgotten,
  findingSentences,
  forgottenSource,
  tombstoneKey,
  wholeSourceKeys,
} from '../../memory/forgetting.ts';
import { extractedId, sourceId } from '../../memory/ids.ts';
import type { Store } from '../../memory/ports.ts';
import type { Memory, Source } from '../../memory/records.ts';
import { sessionOf } from '../../memory/sessions/names.ts';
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

/** A rename or a rebase leaves the old source behind with its finding, in the same memory but no longer cited. */
async function formerFindings(store: Store, memories: Memory[], cited: Source[]): Promise<Erasure[]> {
  const names = new Set(memories.flatMap(namesOf));
  const former = (await familyOf(store, cited)).filter(
    (source) => source.finding && !cited.includes(source) && names.has(extractedId(source.ref)),
  );
  return former.map((stored) => {
    const next =
      stored.presence === 'gone'
        ? null
        : { ...stored, finding: null, reading: undefined, names: stored.names.filter((name) => !isWordingName(name)) };
    return { stored, next, keys: stored.names.filter(isWordingName).map(tombstoneKey.quote) };
  });
}

/** A session's handoff and its next turn may repeat what was said in a turn. */
async function echoes(store: Store, cited: Source[]): Promise<Revision[]> {
  const sessions = unique(cited.flatMap(({ ref, turn }) => (turn && sessionOf(ref)) || []));
  const parts = (await Promise.all(sessions.map((session) => storedSession(store, session)))).flatMap(
    (each) => each.parts,
  );
  return parts
    .filter(({ id }) => !cited.some((source) => source.id === id))
    .flatMap((stored): Revision[] => {
      if (stored.finding?.kind === 'handoff') return [{ stored, next: null }];
      const { turn } = stored;
      const isNext = turn && cited.some((source) => source.turn?.number === turn.number - 1);
      return isNext ? [{ stored, next: { ...stored, turn: { ...turn, prompting: '' } } }] : [];
    });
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
    const erasures = [
      ...cited.map((source) => erase(source, targeted.has(source.id))),
      ...(await formerFindings(store, memories, cited)),
    ];
    const changes = await sourceChanges(store, [...erasures, ...(await echoes(store, cited))]);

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
        remove: [...ids, ...(changes.remove ?? [])],
        verdicts: erasures
          .filter(({ stored, next }) => stored.kind === 'commit' && next?.presence === 'forgotten')
          .map(({ stored }) => ({ id: stored.id, commit: '', anchors: [] })),
        removeAmendments: await store.amendments(memories.flatMap(namesOf)),
        tombstones: unique(keys).map((key) => ({ key, date })),
        enqueue: [...(changes.enqueue ?? []), ...tasksFor('index', ids)],
        state: { [FORGETTINGS]: forgettings + 1 },
      },
      result: { memories: ids, sources: cited.map((source) => source.ref) },
    };
  });
}
