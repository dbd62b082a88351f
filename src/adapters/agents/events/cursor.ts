import type { Moment } from '../../../memory/sessions/event.ts';
import { type EventReader, parsedObject, spoken, textOf, toolUse } from './payload.ts';

const MOMENTS: Record<string, Moment> = {
  sessionStart: 'start',
  subagentStart: 'subagent',
  beforeSubmitPrompt: 'prompt',
  postToolUse: 'tool',
  postToolUseFailure: 'tool',
  afterAgentResponse: 'stop',
  stop: 'stop',
  preCompact: 'compacting',
  sessionEnd: 'end',
};

export const cursorEvent: EventReader = (payload, name) => {
  const moment = MOMENTS[name];
  if (!moment) return null;
  const result = parsedObject(payload.tool_output);
  const output = textOf(payload.error_message, result.stderr, result.stdout, result.output, payload.tool_output);
  const failed = name === 'postToolUseFailure' || Boolean(result.exitCode);
  return {
    moment,
    session: textOf(payload.conversation_id, payload.session_id),
    agent: null,
    folder: textOf(payload.cwd, [payload.workspace_roots].flat()[0]).replace(/^\/(?=\w:)/, ''),
    transcript: null,
    happenings:
      moment === 'tool'
        ? toolUse(textOf(payload.tool_name), parsedObject(payload.tool_input), output, failed)
        : spoken(moment, payload.prompt, payload.text),
    isHeard: ['sessionStart', 'beforeSubmitPrompt', 'postToolUse'].includes(name),
    reply: (context) => ({ ...(moment === 'prompt' && { continue: true }), additional_context: context }),
  };
};
