import type { Moment } from '../../../memory/sessions/event.ts';
import { type EventReader, objectOf, parsedObject, spoken, textOf, toolUse } from './payload.ts';

const MOMENTS: Record<string, Moment> = {
  sessionStart: 'start',
  subagentStart: 'subagent',
  userPromptSubmitted: 'prompt',
  postToolUse: 'tool',
  postToolUseFailure: 'tool',
  agentStop: 'stop',
  preCompact: 'compacting',
  sessionEnd: 'end',
};

export const copilotEvent: EventReader = (payload, name) => {
  const moment = MOMENTS[name];
  if (!moment) return null;
  const output = textOf(payload.error, objectOf(payload.toolResult).textResultForLlm);
  const failed = name === 'postToolUseFailure' || /exit code [1-9]\d*>\s*$/.test(output);
  return {
    moment,
    session: textOf(payload.parentAgentId, payload.sessionId),
    agent: payload.parentAgentId ? textOf(payload.agentId) : null,
    folder: textOf(payload.cwd),
    transcript: textOf(payload.transcriptPath) || null,
    happenings:
      moment === 'tool'
        ? toolUse(textOf(payload.toolName), parsedObject(payload.toolArgs), output, failed)
        : spoken(moment, payload.prompt, ''),
    isHeard: !['stop', 'compacting', 'end'].includes(moment),
    reply: (additionalContext) => ({ additionalContext }),
  };
};
