import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import type { HookEvent } from '../memory/sessions/event.ts';
import { ago, type Journal } from '../memory/sessions/journal.ts';

const MOST_SCANNED_BYTES = 4 * 1024 * 1024;
/** As it stands at the start of a message's text. In a tool's output the quotation mark would be escaped. */
const GEMINI_SUMMARY = '"text":"<state_snapshot>';
const HANDOFF_PATIENCE_MS = 2000;

/** Gemini has no event for a compaction, so what its transcript has gained is searched for one. */
function hasGeminiCompacted(journal: Journal, { session, transcript }: HookEvent): boolean {
  if (!transcript || !existsSync(transcript)) return false;
  const file = openSync(transcript, 'r');
  const { size } = fstatSync(file);
  const from = Math.max(Math.min(journal.session(session)?.scanned ?? 0, size), size - MOST_SCANNED_BYTES);
  const gained = Buffer.allocUnsafe(size - from);
  readSync(file, gained, 0, gained.length, from);
  closeSync(file);
  const hasCompacted = gained.includes(GEMINI_SUMMARY);
  const handoff = { asked: ago(0), isDue: true, isForced: true };
  if (size > from)
    journal.record(session, (stored) => stored && { ...stored, scanned: size, ...(hasCompacted && { handoff }) });
  return hasCompacted;
}

/** Whether the agent has lost what it was told. Cursor and Copilot only say that it is about to. */
export function hasLostContext(journal: Journal, event: HookEvent): boolean {
  if (event.moment === 'renewed' || event.moment === 'compacting') return true;
  return event.host === 'gemini-cli' && event.isHeard && hasGeminiCompacted(journal, event);
}

/** A compaction takes far longer than its handoff, so there is seldom anything to wait for. */
export async function waitForHandoff(journal: Journal, session: string): Promise<void> {
  const isPending = (): boolean => {
    const handoff = journal.session(session)?.handoff;
    return handoff?.isDue === true && handoff.isForced && handoff.asked > ago(HANDOFF_PATIENCE_MS);
  };
  while (isPending()) await new Promise((resolve) => setTimeout(resolve, 25));
}
