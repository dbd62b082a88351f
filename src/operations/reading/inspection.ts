import { hasConditions, judge } from '../../activities/anchoring/judge.ts';
import { followAndJudge } from '../../activities/anchoring/judge-memories.ts';
import { type Follower, followerFrom, isThere } from '../../activities/anchoring/places.ts';
import { verifiedCommit } from '../../activities/anchoring/survey.ts';
import type { SymbolReader } from '../../activities/anchoring/symbol-reader.ts';
import { mergeBase, resolveCommit } from '../../adapters/git/refs.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import { Change } from '../../memory/code/change.ts';
import { HashedFile, isAsTraced } from '../../memory/code/reconcile.ts';
import { UNCOMMITTED } from '../../memory/code/survival.ts';
import { Tracer } from '../../memory/code/tracer.ts';
import { groupBy, uniqueBy } from '../../memory/collections.ts';
import { placeText } from '../../memory/conditions/condition.ts';
import { layerOf, type Store } from '../../memory/ports.ts';
import type { Memory, Place, Trace, Verdict } from '../../memory/records.ts';
import { commitsBehind, isEnded, verdictIdsOf } from '../../memory/standing.ts';
import { readersFilter } from './code.ts';

/** Asks a reader's own code, where verdicts speak of the default branch. It stores nothing. */
export class Inspection {
  readonly reader: SymbolReader;
  readonly #repository: Repository;
  readonly #store: Store;
  readonly #bases = new Map<string, Promise<string | null>>();
  readonly #followers = new Map<string, Follower>();

  constructor(repository: Repository, store: Store, reader: SymbolReader) {
    this.#repository = repository;
    this.#store = store;
    this.reader = reader;
  }

  /** Where the reader's history left that of a commit. Only what changed since then is the reader's own doing. */
  #forkFrom(commit: string): Promise<string | null> {
    const fork = async (): Promise<string | null> => {
      const [known, head] = await Promise.all([
        resolveCommit(this.#repository, commit),
        this.reader.code.commit ?? resolveCommit(this.#repository, 'HEAD'),
      ]);
      return known && head && (known === head ? head : mergeBase(this.#repository, known, head));
    };
    if (!this.#bases.has(commit)) this.#bases.set(commit, fork());
    return this.#bases.get(commit) ?? fork();
  }

  /** Git is asked only once a place turns out to be missing. */
  #followerSince(commit: string | null | undefined): Follower {
    const follower = async (): Promise<Follower | null> => {
      const base = commit && (await this.#forkFrom(commit));
      if (base && !this.#followers.has(base))
        this.#followers.set(base, followerFrom(this.#repository, this.#store, base, this.reader));
      return this.#followers.get(base ?? '') ?? null;
    };
    return {
      follow: async (place) =>
        (await isThere(this.reader, place)) ? place : ((await (await follower())?.follow(place)) ?? place),
      wasThere: async (place) => (await (await follower())?.wasThere(place)) ?? false,
    };
  }

  async #isAsTraced(traces: Trace[]): Promise<boolean> {
    const lines = groupBy(
      traces.flatMap((trace) => trace.lines),
      ({ path }) => [path],
    );
    for await (const [path, text] of this.reader.code.texts([...lines.keys()])) {
      const file = new HashedFile(text);
      if (!lines.get(path)?.every((line) => isAsTraced(line, file))) return false;
      lines.delete(path);
    }
    for (const [path, some] of lines)
      if (!(await this.reader.code.has(path)) && !some.every((line) => isAsTraced(line, null))) return false;
    return true;
  }

  /** Carries traces, by commit, from where they stand through the reader's changes. It alters them in place. */
  async advance(traces: Map<string, Trace>, standAt: string): Promise<void> {
    const base = (await this.#isAsTraced([...traces.values()])) ? null : await this.#forkFrom(standAt);
    if (!base) return;
    const tracer = new Tracer();
    for (const [sha, trace] of traces) tracer.add(sha, trace);
    tracer.apply(new Change(UNCOMMITTED, '', await this.reader.code.diffFrom(base, await readersFilter(this.#store))));
  }

  /** Advances the traces that these verdicts hold. */
  async advanceStored(verdicts: Verdict[]): Promise<void> {
    const verified = verdicts.some(({ traced }) => traced) ? await verifiedCommit(this.#store) : null;
    for (const [commit, same] of groupBy(verdicts, ({ traced, commit }) =>
      traced ? [traced.isUnmerged ? commit : (verified ?? commit)] : [],
    ))
      await this.advance(new Map(same.flatMap(({ traced }) => (traced ? [[traced.sha, traced.trace]] : []))), commit);
  }

  /** A decision whose file has moved is where its lines are. */
  async #placesNow(anchors: Place[], traces: (Trace | undefined)[]): Promise<Place[]> {
    const paths = traces
      .flatMap((trace) => trace?.lines ?? [])
      .filter(({ undone, isRemoval }) => !undone && !isRemoval)
      .map(({ path }) => path);
    const moved = paths.find((path) => !anchors.some((anchor) => anchor.path === path));
    const places: Place[] = [];
    for (const anchor of anchors)
      places.push(moved && !(await this.reader.code.has(anchor.path)) ? { ...anchor, path: moved } : anchor);
    return uniqueBy(places, placeText);
  }

  /** A memory's verdict for the reader's code, given the stored ones with their traces advanced. */
  async verdictOn(memory: Memory, verdicts: Map<string, Verdict>): Promise<Verdict | undefined> {
    const [stored, ...ofCommits] = verdictIdsOf(memory).map((id) => verdicts.get(id));
    const own = stored ?? {
      id: memory.id,
      commit: '',
      anchors: memory.anchors.map(({ path, symbol }) => ({ path, symbol })),
    };
    if (own.ruling?.cause === 'finished') return own;
    if (commitsBehind(memory).length > 0) {
      const ruling = hasConditions(memory)
        ? await judge(this.reader, { ...memory, named: [], anchors: [], hasExisted: false })
        : undefined;
      return {
        ...own,
        ruling,
        anchors: await this.#placesNow(
          own.anchors,
          ofCommits.map((each) => each?.traced?.trace),
        ),
      };
    }
    if (!stored && layerOf(memory) === 'extracted') return undefined;
    // That its code is missing from a branch that never had it does not end a memory.
    const last = { ...own, hasExisted: isEnded(own.ruling) && own.hasExisted };
    return {
      ...own,
      ...(await followAndJudge(
        this.reader,
        this.#followerSince(stored?.commit ?? memory.anchors[0]?.fingerprint),
        memory,
        last,
      )),
    };
  }
}
