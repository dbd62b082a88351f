import { chooseModel } from '../../adapters/models/choose.ts';
import type { Batch } from '../../memory/build.ts';
import { byId, groupBy, sortBy, unique } from '../../memory/collections.ts';
import { shortHash } from '../../memory/ids.ts';
import { type Model, ModelError } from '../../memory/model/port.ts';
import { RELATE, relateInput, type Verdict } from '../../memory/model/prompts/relate.ts';
import { isComparable, rivalsOf, subjectTerms } from '../../memory/model/shortlist.ts';
import type { ProjectStorage, Store } from '../../memory/ports.ts';
import type { Memory } from '../../memory/records.ts';
import type { ProjectContext } from '../context.ts';
import { writeUnlessForgotten } from '../guarded.ts';
import { type Judged, verdictChanges } from './apply-verdicts.ts';
import { askFor, CALLS_AT_ONCE, type Call, callSize, nextTasks, runCalls } from './calls.ts';
import { Meter } from './spend.ts';

const TASKS_A_BATCH = 600;
const PAIRS_A_CALL = 60;
const CANDIDATES = 40;
const OUTPUT_A_CALL = 1500;
const OUTPUT_A_PAIR = 30;

interface Pair extends Omit<Judged, 'verdict'> {
  /** The verdict is cached under it. It holds no words, so forgetting need not find it. */
  key: string;
  /** The queued memory that it was found for. */
  owner: string;
}

function pairOf(owner: Memory, other: Memory, model: Model): Pair {
  const [earlier = owner, later = other] = sortBy([owner, other], ({ date, id }) => [Date.parse(date), id]);
  return {
    earlier,
    later,
    owner: owner.id,
    key: `verdict:${shortHash(RELATE.system, model.name, relateInput([[earlier, later]]))}`,
  };
}

async function pairsOf({ store, index }: ProjectStorage, memory: Memory, model: Model): Promise<Pair[]> {
  const candidates = await index.candidates(subjectTerms(memory), CANDIDATES);
  const others = await store.memories(candidates.entries.map(({ id }) => id));
  return rivalsOf(memory, others, candidates).map((other) => pairOf(memory, other, model));
}

function storeVerdicts(store: Store, judged: (Pair & Judged)[], model: Model): Promise<void> {
  return writeUnlessForgotten(store, async () => {
    const alive = byId(await store.memories(unique(judged.flatMap(({ earlier, later }) => [earlier.id, later.id]))));
    const changes = await verdictChanges(
      store,
      judged.filter(({ earlier, later }) => alive.has(earlier.id) && alive.has(later.id)),
      model.name,
    );
    return {
      changes: { ...changes, state: Object.fromEntries(judged.map(({ key, verdict }) => [key, verdict])) },
      result: undefined,
    };
  });
}

async function judge(meter: Meter, pairs: Pair[]): Promise<(Pair & Judged)[]> {
  const input = relateInput(pairs.map(({ earlier, later }) => [earlier, later]));
  const { verdicts } = await askFor(meter, RELATE, input, OUTPUT_A_CALL + OUTPUT_A_PAIR * pairs.length);
  return pairs.map((pair, index) => {
    const verdict = verdicts.find((each) => each.pair === index + 1)?.verdict;
    if (!verdict) throw new ModelError('unusable', 'The model left out some of the pairs that it was to compare.');
    return { ...pair, verdict };
  });
}

/** Has the model compare new memories with the few others that may be about the same thing. */
export async function relate(context: ProjectContext, done: number): Promise<Batch> {
  const { store, settings } = context;
  const model = chooseModel(settings, 'extract');
  const { tasks, strikes } = await nextTasks(store, 'relate', TASKS_A_BATCH);
  if (!model || tasks.length === 0) return { tally: {}, done, total: done };

  const memories = byId(await store.memories(tasks.map(({ id }) => id)));
  const open = new Map<string, Pair[]>();
  const cached: (Pair & Judged)[] = [];
  let looked = 0;
  for (const { id } of tasks) {
    if (open.size >= PAIRS_A_CALL * CALLS_AT_ONCE - 3) break;
    looked++;
    const memory = memories.get(id);
    const pairs = memory && isComparable(memory) ? await pairsOf(context, memory, model) : [];
    const verdicts = await store.states<Verdict>(pairs.map(({ key }) => key));
    for (const pair of pairs) {
      const verdict = verdicts.get(pair.key);
      if (verdict) cached.push({ ...pair, verdict });
      else open.set(pair.key, [...(open.get(pair.key) ?? []), pair]);
    }
  }
  if (cached.some(({ verdict }) => verdict !== 'unrelated')) await storeVerdicts(store, cached, model);

  const meter = new Meter(store, settings, model, 'build');
  const calls: Call[] = [];
  for (const [size, same] of groupBy(open.values(), (twins) => [
    callSize(PAIRS_A_CALL, Math.max(...twins.map(({ owner }) => strikes[owner] ?? 0))),
  ])) {
    for (let start = 0; start < same.length; start += size) {
      const some = same.slice(start, start + size);
      const run = async (): Promise<void> => {
        const judged = await judge(
          meter,
          some.flatMap((twins) => twins.slice(0, 1)),
        );
        await storeVerdicts(
          store,
          judged.flatMap(({ key, verdict }) => (open.get(key) ?? []).map((pair) => ({ ...pair, verdict }))),
          model,
        );
        for (const { key } of judged) open.delete(key);
      };
      calls.push({ ids: unique(some.flat().map(({ owner }) => owner)), run });
    }
  }
  return runCalls(store, 'relate', calls.slice(0, CALLS_AT_ONCE), async () => {
    const unfinished = new Set([...open.values()].flat().map(({ owner }) => owner));
    const finish = tasks.slice(0, looked).filter(({ id }) => !unfinished.has(id));
    await store.write({ finish });
    return { done: done + finish.length, tally: {} };
  });
}
