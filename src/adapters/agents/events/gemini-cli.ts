import type { Moment } from '../../../memory/sessions/event.ts';
import { type EventReader, hookSpecific, objectOf, spoken, textOf, toolUse } from './payload.ts';

export const GEMINI_MOMENTS: Record<string, Moment> = {
  SessionStart: 'start',
  BeforeAgent: 'prompt',
  AfterTool: 'tool',
  AfterAgent: 'stop',
  SessionEnd: 'end',
};

export const geminiEvent: EventReader = (payload, name) => {
  const moment = GEMINI_MOMENTS[name];
  if (!moment) return null;
  const response = objectOf(payload.tool_response);
  const output = textOf(response.llmContent).replace(/^Output: /m, '');
  const failed = Boolean(response.error) || /^Exit Code: [1-9]/m.test(output);
  return {
    moment: moment === 'start' && payload.source === 'clear' ? 'renewed' : moment,
    session: textOf(payload.session_id),
    agent: null,
    folder: textOf(payload.cwd),
    transcript: textOf(payload.transcript_path) || null,
    happenings:
      moment === 'tool'
        ? toolUse(textOf(payload.tool_name), objectOf(payload.tool_input), output, failed)
        : spoken(moment, payload.prompt, payload.prompt_response),
    // Context at the start is put into the first prompt, which a resumed session then drops whole.
    isHeard: moment === 'prompt' || moment === 'tool',
    reply: hookSpecific(name),
  };
};
