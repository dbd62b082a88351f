import { statSync } from 'node:fs';
import { join } from 'node:path';
import { unique } from '../memory/collections.ts';
import { cleaned, type Whereabouts } from '../memory/sessions/cleaning.ts';
import type { HookEvent } from '../memory/sessions/event.ts';
import { hasTranscripts } from '../memory/sessions/hosts.ts';
import { ago, type Journal, type LiveSession, MINUTE_MS, type Observed } from '../memory/sessions/journal.ts';
import { filesReadBy, filesWrittenBy } from '../memory/sessions/shell.ts';
import type { Brain } from './session.ts';

const HANDOFF_GAP_MS = 15 * MINUTE_MS;

/** The files that an event reads or edits, through the shell too. */
export function filesOf({ repository }: Brain, { happenings }: HookEvent, where: Whereabouts): string[] {
  const isFile = (path: string): boolean =>
    statSync(join(repository?.directory ?? '', path), { throwIfNoEntry: false })?.isFile() === true;
  return unique(
    happenings.flatMap((each) => {
      if (each.type === 'ran')
        return [...filesReadBy(each.command), ...filesWrittenBy(each.command)]
          .flatMap((word) => where.pathOf(word) ?? [])
          .filter(isFile);
      return 'path' in each ? (where.pathOf(each.path) ?? []) : [];
    }),
  );
}

function citations(journal: Journal, { happenings, session }: HookEvent): [string, Observed][] {
  const ids = unique(
    happenings.flatMap((each) => (each.type === 'replied' && each.text.match(/\b[0-9a-f]{12}\b/g)) || []),
  );
  const told =
    ids.length > 0 ? journal.observations(session).flatMap((each) => (each.type === 'told' ? each.ids : [])) : [];
  return ids.filter((id) => told.includes(id)).map((id) => [`cited ${id}`, { type: 'cited', ids: [id] }]);
}

function handoffAfter({ moment }: HookEvent, last: LiveSession['handoff']): LiveSession['handoff'] {
  const isAsked =
    moment === 'compacting' || moment === 'end' || (moment === 'stop' && (last?.asked ?? '') < ago(HANDOFF_GAP_MS));
  return isAsked ? { asked: ago(0), isDue: true, isForced: moment === 'compacting' || last?.isForced === true } : last;
}

/** Notes an event in the journal. What a transcript will tell is left to it. */
export async function observe(
  brain: Brain,
  journal: Journal,
  event: HookEvent,
  where: Whereabouts,
  isCapturing: boolean,
): Promise<void> {
  const { session: id, host, moment, key } = event;
  const isSpoken = ({ type }: { type: string }): boolean => type === 'said' || type === 'replied';
  const kept = isCapturing
    ? await cleaned(
        event.happenings.filter((each) => !isSpoken(each) || !hasTranscripts(host)),
        where,
      )
    : [];
  const observations = kept.map((each, index): [string, Observed] => [
    each.type === 'read' ? `read ${each.path}` : `${key} ${index}`,
    each,
  ]);
  const change = (stored: LiveSession | null): LiveSession => ({
    id,
    host,
    branch: brain.branch(),
    started: stored?.started ?? ago(0),
    seen: ago(0),
    isEnded: moment === 'end',
    handoff: isCapturing && !event.agent ? handoffAfter(event, stored?.handoff ?? null) : (stored?.handoff ?? null),
    scanned: stored?.scanned ?? 0,
  });
  journal.record(id, change, [...observations, ...citations(journal, event)]);
}
