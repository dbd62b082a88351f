import type { HookEvent, Moment } from '../../../memory/sessions/event.ts';
import type { Happening } from '../../../memory/sessions/transcript.ts';

/** A hook's input as it came. Hosts add and change fields, so each is checked where it is read. */
export type Payload = Record<string, unknown>;

/** What differs between hosts. Null for an event that is of no use. */
export type EventReader = (payload: Payload, name: string) => Omit<HookEvent, 'host' | 'key'> | null;

export function objectOf(value: unknown): Payload {
  return typeof value === 'object' && value !== null ? (value as Payload) : {};
}

/** The first of these that is a text with something in it. */
export function textOf(...values: unknown[]): string {
  return values.find((value): value is string => typeof value === 'string' && value !== '') ?? '';
}

/** Some hosts send an object as JSON in a string. */
export function parsedObject(value: unknown): Payload {
  try {
    return objectOf(typeof value === 'string' ? JSON.parse(value) : value);
  } catch {
    return {};
  }
}

export function spoken(moment: Moment, prompt: unknown, reply: unknown): Happening[] {
  const text = textOf(moment === 'prompt' ? prompt : moment === 'stop' ? reply : '');
  return text ? [{ type: moment === 'prompt' ? 'said' : 'replied', text }] : [];
}

const READS = /^(?:read|view|read_file|read_many_files)$/i;
const EDITS = /^(?:edit|multiedit|notebookedit|write|write_file|replace|create|delete|apply_patch)$/i;
const SHELLS = /^(?:bash|shell|powershell|run_shell_command)$/i;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$/gm;

/** The hosts name their tools and fields differently, but no two use one name for different things. */
export function toolUse(tool: string, input: Payload, output: string, failed: boolean): Happening[] {
  const command = textOf(input.command, input.patch, input.input);
  if (SHELLS.test(tool)) return command ? [{ type: 'ran', command, output, failed }] : [];
  const type = READS.test(tool) ? 'read' : EDITS.test(tool) ? 'edited' : null;
  const listed = [
    input.file_path,
    input.notebook_path,
    input.path,
    input.absolute_path,
    input.include,
    input.paths,
  ].flat();
  const patched = [...command.matchAll(PATCHED_FILE)].map(([, path]) => path);
  return type && !failed
    ? [...listed, ...patched].flatMap((path) => (textOf(path) ? [{ type, path: textOf(path) }] : []))
    : [];
}

export function hookSpecific(hookEventName: string): HookEvent['reply'] {
  return (additionalContext) => ({ hookSpecificOutput: { hookEventName, additionalContext } });
}
