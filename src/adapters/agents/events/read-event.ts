import { shortHash } from '../../../memory/ids.ts';
import type { HookEvent } from '../../../memory/sessions/event.ts';
import type { HostName } from '../../../memory/sessions/hosts.ts';
import { claudeCodeEvent } from './claude-code.ts';
import { copilotEvent } from './copilot.ts';
import { cursorEvent } from './cursor.ts';
import { GEMINI_MOMENTS, geminiEvent } from './gemini-cli.ts';
import { type EventReader, objectOf, type Payload, textOf } from './payload.ts';

const READERS: Record<HostName, EventReader> = {
  'claude-code': claudeCodeEvent,
  codex: claudeCodeEvent,
  'gemini-cli': geminiEvent,
  cursor: cursorEvent,
  copilot: copilotEvent,
};

/** Cursor and Copilot also run the hooks of Claude Code, so the payload says who is calling. */
function callerOf(payload: Payload, name: string, installedFor: HostName): HostName {
  if (payload.cursor_version || payload.conversation_id) return 'cursor';
  if (payload.sessionId) return 'copilot';
  if (name in GEMINI_MOMENTS && (installedFor === 'gemini-cli' || !name.startsWith('Session'))) return 'gemini-cli';
  return installedFor === 'codex' ? 'codex' : 'claude-code';
}

/** Null for input that is no event of use. `givenName` is for a host whose payloads do not name their event. */
export function readEvent(input: string, installedFor: HostName, givenName: string | undefined): HookEvent | null {
  const payload = objectOf(input.trim() ? JSON.parse(input.trim()) : null);
  const name = textOf(payload.hook_event_name, givenName);
  const host = callerOf(payload, name, installedFor);
  const event = name in Object.prototype ? null : READERS[host](payload, name);
  if (!event?.folder || !/^[\w.-]{1,200}$/.test(event.session)) return null;
  return { ...event, host, key: shortHash(input.slice(0, 1000), input.slice(1000).slice(-500), String(input.length)) };
}
