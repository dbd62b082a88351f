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
    session: textOf(payload.sessionId),
    agent: moment === 'subagent' ? `${textOf(payload.agentName)}@${payload.timestamp}` : null,
    folder: textOf(payload.cwd),
    transcript: textOf(payload.transcriptPath) || null,
    happenings:
      moment === 'tool'
        ? toolUse(textOf(payload.toolName), parsedObject(payload.toolArgs), output, failed)
        : spoken(moment, payload.prompt, ''),
    isHeard: ['sessionStart', 'subagentStart', 'postToolUse'].includes(name),
    reply: (additionalContext) => ({ additionalContext }),
  };
};
