import * as z from 'zod/mini';
import { BrainError } from '../memory/errors.ts';
import { type Amended, amend } from './asserting/amend.ts';
import { label } from './fields.ts';
import { defineOperation } from './operation.ts';
import { itemOf, namesOf, successorsOf } from './reading/items.ts';
import { findMemory } from './reading/lookup.ts';

export const supersede = defineOperation({
  name: 'supersede',
  input: z.object({ id: label, by: label, note: z.optional(label) }),

  async run(session, { id, by, note }): Promise<Amended> {
    const brain = await session.open('read');
    const [old, successor] = [await findMemory(brain, id), await findMemory(brain, by)];
    if (old.id === successor.id) throw new BrainError('usage', 'A memory cannot supersede itself.');
    const item = await itemOf(brain, old);
    if (item.supersededBy && namesOf(successor).includes(item.supersededBy)) return { outcome: 'unchanged', item };
    const [rival] = await successorsOf(brain, item);
    if (rival) {
      throw new BrainError(
        'conflict',
        `[${old.id}] is already superseded by [${rival.id}]. Supersede that one, or restore this one first.`,
      );
    }
    if ((await successorsOf(brain, await itemOf(brain, successor))).some((later) => later.id === old.id)) {
      const advice = 'To bring it back, remember its text again and use the new id.';
      throw new BrainError('conflict', `[${successor.id}] was itself superseded by [${old.id}]. ${advice}`);
    }
    const mayOnlyPropose = old.origin === 'person' && (await session.actor()).origin === 'agent';
    return amend(session, brain, old, {
      type: mayOnlyPropose ? 'supersession-proposed' : 'superseded',
      successor: successor.id,
      note,
    });
  },
});
