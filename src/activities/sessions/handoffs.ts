import { chooseModel } from '../../adapters/models/choose.ts';
import type { Batch } from '../../memory/build.ts';
import { byId, sortBy, unique } from '../../memory/collections.ts';
import { splitSentences } from '../../memory/extraction/sentences.ts';
import { namedKey } from '../../memory/keys.ts';
import { ModelError } from '../../memory/model/port.ts';
import { HANDOFF, handoffInput } from '../../memory/model/prompts/handoff.ts';
import type { Store } from '../../memory/ports.ts';
import type { Source } from '../../memory/records.ts';
import { redact } from '../../memory/redaction/redact.ts';
import {
  type Handoff,
  handoffSources,
  isHandoffSource,
  MOST_THREADS,
  plainHandoff,
} from '../../memory/sessions/handoff.ts';
import { ago, DAY_MS, LIVE_MS } from '../../memory/sessions/journal.ts';
import { sessionRef } from '../../memory/sessions/names.ts';
import { partOfThreadName } from '../../memory/sources/names.ts';
import { collapseWhitespace, truncate } from '../../memory/text.ts';
import type { ProjectContext } from '../context.ts';
import { deduplicate } from '../deduplicate.ts';
import { writeUnlessForgotten } from '../guarded.ts';
import { askFor, runCalls } from '../model/calls.ts';
import { Meter } from '../model/spend.ts';
import { sourceChanges } from '../source-changes.ts';

/** The sessions that have gone on since their last handoff, and those whose handoff waits for a model's words. */
export const CHANGED_SESSIONS = 'changed-sessions';
const UNWORDED = 'unworded-handoffs';

export const HANDOFF_LIFE_MS = 7 * DAY_MS;
const LAST_TURNS = 12;
const MOST_UNWORDED = 6;
const MOST_OUTPUT_TOKENS = 1500;

export interface StoredSession {
  head: Source | undefined;
  /** In order. */
  turns: Source[];
  parts: Source[];
}

export async function storedSession(store: Store, session: string): Promise<StoredSession> {
  const ref = sessionRef(session);
  const parts = (await store.sourcesByKey([namedKey(partOfThreadName(ref))])).filter(
    ({ presence }) => presence === 'present',
  );
  const turns = parts.filter((part) => part.ref === sessionRef(session, part.turn?.number ?? 0));
  return {
    head: parts.find((part) => part.ref === ref),
    turns: sortBy(turns, ({ turn }) => [turn?.number ?? 0]),
    parts,
  };
}

/** `write` gets the session as it is at that moment, so nothing that was forgotten meanwhile comes back. */
function storeHandoff(
  store: Store,
  session: string,
  origin: 'rule' | 'model',
  write: (stored: StoredSession & { head: Source }) => Handoff | null,
): Promise<boolean> {
  return writeUnlessForgotten(store, async (forgotten) => {
    const { head, turns, parts } = await storedSession(store, session);
    const handoff = head && write({ head, turns, parts });
    if (!head || !handoff?.summary) return { changes: {}, result: false };
    const [old, next] = [
      byId(parts.filter(isHandoffSource)),
      byId(handoffSources(head, handoff, origin).filter((source) => !forgotten.covers(source))),
    ];
    const revisions = unique([...old.keys(), ...next.keys()]).map((id) => ({
      stored: old.get(id),
      next: next.get(id) ?? null,
    }));
    return { changes: await sourceChanges(store, revisions), result: true };
  });
}

/** A live session gets a handoff when its hooks ask for one, and any other once it is read. Small talk gets none. */
export async function writeHandoffs(context: ProjectContext): Promise<void> {
  const { store, settings } = context;
  const journal = context.journal?.(true);
  const live = byId(journal?.sessions(ago(LIVE_MS)) ?? []);
  const changed = (await store.state<string[]>(CHANGED_SESSIONS)) ?? [];
  const isWaiting = (id: string): boolean => live.has(id) && !live.get(id)?.isEnded && !live.get(id)?.handoff?.isDue;
  const asked = [...live.values()].filter(({ handoff }) => handoff?.isDue);
  const written: string[] = [];
  for (const id of unique([
    ...changed.filter((each) => !isWaiting(each)),
    ...asked.filter(({ handoff }) => handoff?.isForced).map((each) => each.id),
  ])) {
    const isStored = await storeHandoff(store, id, 'rule', ({ head, turns, parts }) => {
      const handoff = plainHandoff(head, turns.slice(-LAST_TURNS));
      const hasSubstance =
        head.paths.length > 0 ||
        handoff.threads.length > 0 ||
        live.get(id)?.handoff?.isForced ||
        parts.some(isHandoffSource);
      return hasSubstance && (head.session?.seen ?? '') >= ago(HANDOFF_LIFE_MS) ? handoff : null;
    });
    if (isStored) written.push(id);
  }
  if (changed.length + asked.length === 0) return;
  const unworded =
    settings.model === 'none' ? [] : unique([...((await store.state<string[]>(UNWORDED)) ?? []), ...written]);
  await store.write({
    state: { [CHANGED_SESSIONS]: changed.filter(isWaiting), [UNWORDED]: unworded.slice(-MOST_UNWORDED) },
  });
  // A hook may be waiting to give it back to a session that was compacted.
  if (asked.length > 0) await deduplicate(context, 0);
  for (const { id, handoff } of asked)
    journal?.record(id, (stored) =>
      stored?.handoff && stored.handoff.asked === handoff?.asked
        ? { ...stored, handoff: { ...stored.handoff, isDue: false, isForced: false } }
        : null,
    );
}

/** Has the model word the newest handoff that waits. If it cannot, the plain one stays. */
export async function wordHandoffs({ store, settings }: ProjectContext, done: number): Promise<Batch> {
  const model = chooseModel(settings, 'extract');
  const waiting = (await store.state<string[]>(UNWORDED)) ?? [];
  const session = waiting.at(-1);
  if (!model || !session) return { tally: {}, done, total: done };
  // Each is tried once: the next handoff of its session will soon take its place.
  await store.write({ state: { [UNWORDED]: waiting.slice(0, -1) } });
  const { head, turns } = await storedSession(store, session);
  const run = async (): Promise<void> => {
    if (!head) return;
    const input = handoffInput(head, turns.slice(-LAST_TURNS));
    const answer = await askFor(new Meter(store, settings, model, 'build'), HANDOFF, input, MOST_OUTPUT_TOKENS);
    const [summary = '', ...threads] = (await redact([answer.summary, ...answer.threads.slice(0, MOST_THREADS)])).map(
      collapseWhitespace,
    );
    if (!summary) throw new ModelError('unusable', 'The model wrote an empty handoff.');
    const handoff = {
      summary: truncate(splitSentences(summary).slice(0, 4).join(' '), 600),
      threads: threads.filter(Boolean).map((text) => truncate(text, 200)),
    };
    await storeHandoff(store, session, 'model', (now) =>
      handoffInput(now.head, now.turns.slice(-LAST_TURNS)) === input ? handoff : null,
    );
  };
  const { tally } = await runCalls(store, 'extract', [{ ids: [], run }], async () => ({ done, tally: {} }));
  return { tally, done: done + 1, total: done + (tally.halt ? 1 : waiting.length) };
}
