import * as z from 'zod/mini';
import { headline, PLAIN } from '../../memory/wording.ts';
import type { Amended } from '../../operations/asserting/amend.ts';
import { close } from '../../operations/close.ts';
import { proposeForgetting } from '../../operations/forget.ts';
import { perform } from '../../operations/operation.ts';
import { supersede } from '../../operations/supersede.ts';
import { defineTool, described } from '../tool.ts';

const OUTCOMES: Record<Amended['outcome'], string> = {
  changed: 'Updated',
  unchanged: 'No change:',
  proposed: 'Only the user can do that, so it is filed as a proposal. Tell them; `brain review` lists it.',
};

export const updateTool = defineTool({
  name: 'brain_update',
  description:
    'Call when a thread is done (close), a memory is replaced (remember the new one, then supersede) or is wrong (forget, which asks the user).',
  annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
  input: z.object({
    id: z.string(),
    action: z.enum(['close', 'supersede', 'forget']),
    by: z.optional(described(z.string(), 'For supersede: the id of the new memory')),
    note: z.optional(described(z.string(), 'Why')),
  }),

  async answer(session, { action, note, ...ids }) {
    const input = { ...ids, note: note || undefined };
    const { outcome, item } = await {
      close: () => perform(close, session, input),
      supersede: () => perform(supersede, session, input),
      forget: () => perform(proposeForgetting, session, input),
    }[action]();
    return `${OUTCOMES[outcome]} ${headline(item, PLAIN)}`;
  },
});
