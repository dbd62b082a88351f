import type { Moment } from '../../../memory/sessions/event.ts';
import { type EventReader, hookSpecific, objectOf, spoken, textOf, toolUse } from './payload.ts';

const MOMENTS: Record<string, Moment> = {
  SessionStart: 'start',
  SubagentStart: 'subagent',
  UserPromptSubmit: 'prompt',
  PostToolUse: 'tool',
  PostToolUseFailure: 'tool',
  Stop: 'stop',
  PreCompact: 'compacting',
  SessionEnd: 'end',
};

/** Codex sends the same events, with a tool's output as plain text. */
export const claudeCodeEvent: EventReader = (payload, name) => {
  const moment = MOMENTS[name];
  if (!moment) return null;
  const output = textOf(payload.error, payload.tool_response, objectOf(payload.tool_response).stdout);
  const failed =
    name === 'PostToolUseFailure' || (typeof payload.tool_response === 'string' && /^Exit code: [1-9]/.test(output));
  return {
    moment: moment === 'start' && /^(?:compact|clear)$/.test(textOf(payload.source)) ? 'renewed' : moment,
    session: textOf(payload.session_id),
    agent: textOf(payload.agent_id) || null,
    folder: textOf(payload.cwd),
    transcript: textOf(payload.transcript_path) || null,
    happenings:
      moment === 'tool'
        ? toolUse(textOf(payload.tool_name), objectOf(payload.tool_input), output, failed)
        : spoken(moment, payload.prompt, payload.last_assistant_message),
    // Context at the end of a turn would start another.
    isHeard: !['stop', 'compacting', 'end'].includes(moment),
    reply: hookSpecific(name),
  };
};
