import * as z from 'zod/mini';
import { storedSession } from '../activities/sessions/handoffs.ts';
import { byId, sortBy, unique } from '../memory/collections.ts';
import { BrainError } from '../memory/errors.ts';
import { extractedId } from '../memory/ids.ts';
import type { Item } from '../memory/items.ts';
import { namedKey } from '../memory/keys.ts';
import type { Source } from '../memory/records.ts';
import type { HostName } from '../memory/sessions/hosts.ts';
import { ago, LIVE_MS, type Observation } from '../memory/sessions/journal.ts';
import { ANY_SESSION, sessionOf } from '../memory/sessions/names.ts';
import type { Entry } from '../memory/sessions/transcript.ts';
import { label, wholeNumber } from './fields.ts';
import { defineOperation } from './operation.ts';
import { itemsById, itemsOf } from './reading/items.ts';
import { openThreads } from './reading/kept.ts';
import type { Brain } from './session.ts';

export interface SessionSummary {
  id: string;
  host: HostName;
  branch: string | null;
  started: string;
  seen: string;
  live: boolean;
  /** Those that it edited. */
  files: string[];
  /** Its handoff and open threads, and what was learned from it. */
  notes: Item[];
}

export type ReplayStep =
  Entry | { type: 'told' | 'cited'; date: string; items: { id: string; title: string | null }[] };

type Known = Omit<SessionSummary, 'notes'>;

/** From the hooks and from transcripts, most recently seen first. */
async function knownSessions({ store, journal }: Brain): Promise<Known[]> {
  const read = (await store.sourcesByKey([namedKey(ANY_SESSION)])).flatMap(({ ref, paths, session }): Known[] =>
    session
      ? [
          {
            id: sessionOf(ref) ?? '',
            host: session.host,
            branch: session.branch,
            started: session.started,
            seen: session.seen,
            live: false,
            files: paths,
          },
        ]
      : [],
  );
  const known = byId(read);
  for (const { id, host, branch, started, seen, isEnded } of journal?.(true)?.sessions('') ?? [])
    known.set(id, {
      id,
      host,
      branch,
      started,
      seen,
      live: !isEnded && seen >= ago(LIVE_MS),
      files: known.get(id)?.files ?? [],
    });
  return sortBy(known.values(), ({ seen }) => [-Date.parse(seen)]);
}

async function summaryOf(
  brain: Brain,
  known: Known,
  parts: Source[],
  observed: Observation[],
): Promise<SessionSummary> {
  const memories = await brain.store.memories(
    parts.filter(({ finding }) => finding).map(({ ref }) => extractedId(ref)),
  );
  const notes = (
    await itemsById(
      brain,
      memories.map(({ id }) => id),
    )
  ).filter(({ closed, tags }) => !closed && !tags.includes('doubted'));
  const edited = observed.flatMap((each) => (each.type === 'edited' ? [each.path] : []));
  return {
    ...known,
    files: unique([...known.files, ...edited]),
    notes: sortBy(notes, ({ kind, date }) => [kind !== 'handoff', kind, date]),
  };
}

export const listSessions = defineOperation({
  name: 'list-sessions',
  input: z.object({ limit: z._default(wholeNumber(1, 1000), 10) }),

  async run(session, { limit }): Promise<{ sessions: SessionSummary[]; followups: Item[] }> {
    const brain = await session.open('read');
    const sessions: SessionSummary[] = [];
    const all = await knownSessions(brain);
    for (const known of [...all.filter(({ live }) => live), ...all.filter(({ live }) => !live).slice(0, limit)])
      sessions.push(
        await summaryOf(
          brain,
          known,
          (await storedSession(brain.store, known.id)).parts,
          brain.journal?.(true)?.observations(known.id) ?? [],
        ),
      );
    const shown = new Set(sessions.flatMap(({ notes }) => notes.map(({ id }) => id)));
    return {
      sessions,
      followups: (await openThreads(brain, 50, itemsOf)).filter(
        ({ id, kind }) => kind === 'followup' && !shown.has(id),
      ),
    };
  },
});

function stepsOf({ text, date, turn }: Source): Entry[] {
  const last = turn?.steps.at(-1)?.date ?? date;
  return [
    ...(text ? [{ type: 'said', text, date } as const] : []),
    ...(turn?.steps ?? []),
    ...(turn?.reply ? [{ type: 'replied', text: turn.reply, date: turn.replied ?? last } as const] : []),
  ];
}

export const replaySession = defineOperation({
  name: 'replay-session',
  input: z.object({ id: label }),

  async run(session, { id }): Promise<SessionSummary & { steps: ReplayStep[] }> {
    const brain = await session.open('read');
    const prefix = (sessionOf(id) ?? id).toLowerCase();
    const fitting = (await knownSessions(brain)).filter((each) => each.id.toLowerCase().startsWith(prefix));
    const known =
      fitting.find((each) => each.id.length === prefix.length) ?? (fitting.length === 1 ? fitting[0] : undefined);
    if (!known && fitting.length > 1)
      throw new BrainError(
        'usage',
        `"${id}" fits several sessions: ${fitting
          .slice(0, 5)
          .map((each) => each.id)
          .join(', ')}.`,
      );
    if (!known)
      throw new BrainError(
        'failure',
        `Project ${brain.project.name} has no session "${id}". \`brain sessions\` lists them.`,
      );

    const { head, parts } = await storedSession(brain.store, known.id);
    const observed = brain.journal?.(true)?.observations(known.id) ?? [];
    const ids = unique(observed.flatMap((each) => ('ids' in each ? each.ids : [])));
    const titles = byId(await brain.store.memories(ids));
    // The transcript has it all up to where it was read, and the hooks what came after.
    const unread = observed.flatMap(({ row: _row, session: _session, ...each }): ReplayStep[] => {
      if ('ids' in each)
        return [
          {
            type: each.type,
            date: each.date,
            items: each.ids.map((told) => ({ id: told, title: titles.get(told)?.title ?? null })),
          },
        ];
      return each.date > (head?.session?.seen ?? '') ? [each] : [];
    });
    const steps = sortBy(
      [
        ...sortBy(parts, ({ turn }) => [turn?.number ?? 0])
          .filter(({ turn }) => turn)
          .flatMap(stepsOf),
        ...unread,
      ],
      ({ date }) => [Date.parse(date)],
    );
    return { ...(await summaryOf(brain, known, parts, observed)), steps };
  },
});
