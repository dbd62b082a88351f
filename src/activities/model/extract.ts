import { chooseModel } from '../../adapters/models/choose.ts';
import type { Batch } from '../../memory/build.ts';
import { byId, groupBy } from '../../memory/collections.ts';
import { namedKey } from '../../memory/keys.ts';
import { groundedFinding } from '../../memory/model/grounding.ts';
import { EXTRACT, type ExtractedDecision, extractInput } from '../../memory/model/prompts/extract.ts';
import { readingName, withReading } from '../../memory/model/reading.ts';
import {
  MOST_TOKENS_A_CALL,
  MOST_UNITS_A_CALL,
  membersOf,
  packCalls,
  readingKey,
  type Unit,
} from '../../memory/model/units.ts';
import type { QueuedTask, Store } from '../../memory/ports.ts';
import type { Reading, Source } from '../../memory/records.ts';
import type { ProjectContext } from '../context.ts';
import { writeUnlessForgotten } from '../guarded.ts';
import { sourceChanges } from '../source-changes.ts';
import { readerAt } from '../view-reader.ts';
import { askFor, CALLS_AT_ONCE, type Call, callSize, nextTasks, runCalls } from './calls.ts';
import { trueConditions } from './conditions.ts';
import { estimate, estimateText, queuedIds, unreadUnits } from './estimate.ts';
import { gatherUnits, isAlreadyRead, recipeOf } from './gather.ts';
import { Meter } from './spend.ts';

const OUTPUT_A_CALL = 1500;
const OUTPUT_A_SOURCE = 220;
const MOST_TERMS = 12;

/** What a model found in one source of a unit. */
interface Result {
  source: Source;
  unit: Unit;
  key: string;
  found: Reading['found'];
}

/** A reading is dropped if its source changed or was forgotten during the call. */
function storeResults(store: Store, results: Result[], finish: QueuedTask[]): Promise<void> {
  return writeUnlessForgotten(store, async () => {
    const now = byId(await store.sources(results.flatMap(({ unit }) => unit.parts.map(({ source }) => source.id))));
    const isUnchanged = ({ parts }: Unit): boolean =>
      parts.every(({ source }) => now.get(source.id)?.text === source.text);
    const revisions = results.flatMap(({ source, unit, key, found }) => {
      const stored = now.get(source.id);
      return stored && isUnchanged(unit) ? [{ stored, next: withReading(stored, key, found) }] : [];
    });
    const changes = await sourceChanges(store, revisions);
    return {
      changes: { ...changes, enqueue: changes.enqueue?.filter(({ step }) => step !== 'extract'), finish },
      result: undefined,
    };
  });
}

/** A rebased commit or a moved doc has the content of one that was read, and takes over its reading. */
async function copiedResults(store: Store, units: Unit[], recipe: string): Promise<Result[]> {
  const lone = units.flatMap((unit) =>
    unit.parts.length === 1
      ? membersOf(unit).map((source) => ({ source, unit, key: readingKey(unit, source, recipe) }))
      : [],
  );
  const twins = groupBy(await store.sourcesByKey(lone.map(({ key }) => namedKey(readingName(key)))), ({ reading }) => [
    reading?.key,
  ]);
  return lone.flatMap((result): Result[] => {
    const found = twins.get(result.key)?.[0]?.reading?.found;
    if (found === undefined) return [];
    if (found === null || found === 'ungrounded') return [{ ...result, found }];
    const { title, text, reason, rejected, codeTerms: terms, importance, premises, rules } = found;
    const decision = {
      source: 0,
      title,
      why: text.slice(title.length + 2),
      quote: reason ?? '',
      rejected,
      terms,
      importance,
      premises: [],
      rules: [],
    };
    const finding = groundedFinding(decision, result.source, result.unit);
    return finding
      ? [{ ...result, found: { ...finding, codeTerms: terms, ...(premises && { premises }), ...(rules && { rules }) } }]
      : [];
  });
}

type TermCheck = (term: string, source: Source) => Promise<boolean>;

async function resultsOf(
  units: Unit[],
  decisions: ExtractedDecision[],
  recipe: string,
  context: ProjectContext,
  commit: string | null,
): Promise<{ results: Result[]; dropped: number }> {
  const parts = units.flatMap((unit) => unit.parts.map((part) => ({ ...part, unit })));
  const isInRepository = termCheck(context, commit);
  const answers = groupBy(decisions, ({ source }) => [source - 1]);
  const results: Result[] = [];
  let dropped = decisions.length;
  for (const [index, { source, unit, isContext }] of parts.entries()) {
    if (isContext) continue;
    const [decision] = answers.get(index) ?? [];
    const finding = decision && groundedFinding(decision, source, unit);
    if (finding) dropped--;
    for (const term of finding ? decision.terms.slice(0, MOST_TERMS) : []) {
      if (await isInRepository(term, source)) finding?.codeTerms.push(term);
      else dropped++;
    }
    if (finding) {
      const { premises = [], rules = [] } = Object.assign(
        finding,
        await trueConditions(context, commit, source, decision),
      );
      dropped += decision.premises.length + decision.rules.length - premises.length - rules.length;
    }
    results.push({
      source,
      unit,
      key: readingKey(unit, source, recipe),
      found: finding ?? (decision ? 'ungrounded' : null),
    });
  }
  return { results, dropped };
}

/** A term counts if the source's own diff holds it, or the code does now. */
function termCheck(context: ProjectContext, commit: string | null): TermCheck {
  return async (term, { codeTerms, paths }) => {
    const words = term.length <= 100 && !/\s/.test(term) ? (term.match(/[A-Za-z_]\w+/g) ?? []) : [];
    if (words.length === 0) return false;
    if (paths.includes(term) || words.every((word) => codeTerms.includes(word))) return true;
    const code = commit ? await readerAt(context, commit).vocabulary() : null;
    if (!code) return false;
    return /\/.*\.\w+$/.test(term) ? code.has(term) : words.every((word) => code.has(word) || codeTerms.includes(word));
  };
}

/** Has the model read the most valuable sources that wait. The first batch only says what that will cost. */
export async function extract(context: ProjectContext, commit: string | null, done: number): Promise<Batch> {
  const { store, settings } = context;
  const model = chooseModel(settings, 'extract');
  const { tasks, strikes } = await nextTasks(store, 'extract', (CALLS_AT_ONCE + 1) * MOST_UNITS_A_CALL);
  if (!model || tasks.length === 0) return { tally: {}, done, total: done };
  if (done === 0) {
    const ids = await queuedIds(store);
    const expected = await estimate(model, unreadUnits(store, ids, model));
    return { tally: {}, done: 1, total: 1 + ids.length, ...(expected.sources > 0 && { note: estimateText(expected) }) };
  }

  const recipe = recipeOf(model);
  const idsOf = (units: Unit[]): string[] => units.flatMap(membersOf).map(({ id }) => id);
  const tasksOf = (ids: string[]): QueuedTask[] => tasks.filter(({ id }) => ids.includes(id));
  const unread = (
    await gatherUnits(
      store,
      tasks.map(({ id }) => id),
    )
  ).filter((unit) => !isAlreadyRead(unit, recipe));
  const copies = await copiedResults(store, unread, recipe);
  const units = unread.filter((unit) => !copies.some((copy) => copy.unit === unit));
  const waiting = new Set(idsOf(units));
  const free = tasks.filter(({ id }) => !waiting.has(id));
  if (free.length > 0) await storeResults(store, copies, free);

  const meter = new Meter(store, settings, model, 'build');
  // Near a cap, calls shrink to use what is left of it.
  const room = Math.max(0, (await meter.tokensLeft()) - 2 * OUTPUT_A_CALL);
  const mostUnits = Math.min(MOST_UNITS_A_CALL, Math.floor(room / 2 / OUTPUT_A_SOURCE));
  const packed = packCalls(units, Math.min(MOST_TOKENS_A_CALL, room / 2), (unit) =>
    callSize(mostUnits, Math.max(0, ...idsOf([unit]).map((id) => strikes[id] ?? 0))),
  );
  let [finished, dropped] = [free.length, 0];
  const calls = packed.map((some): Call => {
    const ids = idsOf(some);
    const run = async (): Promise<void> => {
      const { decisions } = await askFor(
        meter,
        EXTRACT,
        extractInput(some),
        OUTPUT_A_CALL + OUTPUT_A_SOURCE * ids.length,
      );
      const checked = await resultsOf(some, decisions, recipe, context, commit);
      await storeResults(store, checked.results, tasksOf(ids));
      finished += tasksOf(ids).length;
      dropped += checked.dropped;
    };
    return { ids, run };
  });
  // The first call goes alone: it shows whether the model works, and fills the provider's prompt cache.
  return runCalls(store, 'extract', calls.slice(0, done === 1 ? 1 : CALLS_AT_ONCE), async () => ({
    done: done + finished,
    tally: { dropped },
  }));
}
