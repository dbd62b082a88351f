import { namedKey } from '../../memory/keys.ts';
import { valueOfReading } from '../../memory/model/candidates.ts';
import type { Amendment, Source } from '../../memory/records.ts';
import { isHandoffSource } from '../../memory/sessions/handoff.ts';
import { ago, DAY_MS } from '../../memory/sessions/journal.ts';
import { ANY_SESSION, sessionOf } from '../../memory/sessions/names.ts';
import type { Settings } from '../../memory/settings.ts';
import { isEnded } from '../../memory/standing.ts';
import type { ProjectContext } from '../context.ts';
import { writeUnlessForgotten } from '../guarded.ts';
import { type Revision, sourceChanges } from '../source-changes.ts';
import { HANDOFF_LIFE_MS, storedSession } from './handoffs.ts';

const LAST_TIDIED = 'last-tidied';
const GAP_MS = DAY_MS / 2;
const OLD_MS = 90 * DAY_MS;
const MOST_CONSIDERED = 2000;

/** It holds a memory, or the model has yet to look for one. */
export function outlastsRetention(source: Source, { model }: Settings): boolean {
  return source.finding !== null || (model !== 'none' && !source.reading && valueOfReading(source) > 0);
}

/** A note on how work stood must not pass for how it stands. Past the retention, only the turns that hold a memory stay. */
function aged(stored: Source, isExpired: boolean, settings: Settings): Revision {
  const { finding, session, turn } = stored;
  if (finding && isHandoffSource(stored) && (isExpired || finding.kind === 'handoff'))
    return {
      stored,
      next: { ...stored, finding: { ...finding, withdrawn: `it tells how work stood on ${stored.date.slice(0, 10)}` } },
    };
  if (!isExpired) return { stored, next: stored };
  if (session)
    return {
      stored,
      next: {
        ...stored,
        names: stored.names.filter((name) => name !== ANY_SESSION),
        session: { ...session, open: [], failures: [] },
      },
    };
  const isNeeded = outlastsRetention(stored, settings);
  return { stored, next: isNeeded ? { ...stored, ...(turn && { turn: { ...turn, steps: [], reply: '' } }) } : null };
}

/** Only a user deletes, so this goes no further than to propose it. */
async function forgettingProposals({ store }: ProjectContext): Promise<Amendment[]> {
  const lists = await Promise.all([
    store.listMemories({ layer: 'extracted', kind: 'lesson', order: 'importance', limit: MOST_CONSIDERED }),
    store.listMemories({ layer: 'asserted', order: 'importance', limit: MOST_CONSIDERED }),
  ]);
  const ids = lists
    .flat()
    .filter(({ origin, date }) => origin !== 'person' && date < ago(OLD_MS))
    .map(({ id }) => id);
  const ruledOn = new Set((await store.amendments(ids)).map(({ memoryId }) => memoryId));
  const actor = { origin: 'agent', name: 'consolidation' } as const;
  return (await store.verdicts(ids)).flatMap(({ id, ruling }): Amendment[] =>
    isEnded(ruling) && !ruling.cause && !ruledOn.has(id)
      ? [{ memoryId: id, type: 'forgetting-proposed', successor: null, note: ruling.grounds, actor, date: ago(0) }]
      : [],
  );
}

/** Ages what sessions left behind, at most twice a day. */
export async function tidy(context: ProjectContext, isForced: boolean): Promise<void> {
  const { store, settings } = context;
  const oldest = ago(settings.keepDays * DAY_MS);
  const last = await store.state<string>(LAST_TIDIED);
  if (!isForced && last && Math.abs(Date.now() - Date.parse(last)) < GAP_MS) return;
  context.journal?.(true)?.prune(oldest);
  for (const { ref, session } of await store.sourcesByKey([namedKey(ANY_SESSION)])) {
    if (!session || (session.seen >= oldest && session.seen >= ago(HANDOFF_LIFE_MS))) continue;
    await writeUnlessForgotten(store, async () => {
      const { parts } = await storedSession(store, sessionOf(ref) ?? '');
      return {
        changes: await sourceChanges(
          store,
          parts.map((part) => aged(part, session.seen < oldest, settings)),
        ),
        result: null,
      };
    });
  }
  await store.write({ amendments: await forgettingProposals(context), state: { [LAST_TIDIED]: ago(0) } });
}
