import * as z from 'zod/mini';
import { BrainError } from '../memory/errors.ts';
import { isThread } from '../memory/items.ts';
import { type Amended, amend } from './asserting/amend.ts';
import { label } from './fields.ts';
import { defineOperation } from './operation.ts';
import { itemOf } from './reading/items.ts';
import { findMemory } from './reading/lookup.ts';

export const close = defineOperation({
  name: 'close',
  input: z.object({ id: label, note: z.optional(label) }),

  async run(session, { id, note }): Promise<Amended> {
    const brain = await session.open('read');
    const memory = await findMemory(brain, id);
    if (!isThread(memory)) {
      throw new BrainError(
        'usage',
        `[${memory.id}] is a ${memory.kind}; only a followup or handoff can be closed. Supersede or forget it.`,
      );
    }
    const item = await itemOf(brain, memory);
    return item.closed ? { outcome: 'unchanged', item } : amend(session, brain, memory, { type: 'closed', note });
  },
});
