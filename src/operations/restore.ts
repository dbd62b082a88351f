import * as z from 'zod/mini';
import { layerOf } from '../memory/ports.ts';
import type { Amendment } from '../memory/records.ts';
import { type Amended, amend } from './asserting/amend.ts';
import { label } from './fields.ts';
import { defineOperation } from './operation.ts';
import { checkedMemory } from './reading/checked.ts';
import { namesOf } from './reading/items.ts';
import { findMemory } from './reading/lookup.ts';

const UNDONE: Amendment['type'][] = [
  'superseded',
  'closed',
  'dismissed',
  'supersession-proposed',
  'forgetting-proposed',
];

/** Undoes a change of status, whether a person, an agent or the pipeline made it, and drops agents' proposals. */
export const restore = defineOperation({
  name: 'restore',
  input: z.object({ id: label }),

  async run(session, { id }): Promise<Amended> {
    const brain = await session.open('read');
    const memory = await findMemory(brain, id);
    const undone = (await brain.store.amendments(namesOf(memory))).filter(({ type }) => UNDONE.includes(type));
    if (undone.length > 0) await brain.store.write({ removeAmendments: undone });
    // Marks it as ruled on, so that a model's cached verdict is not applied again.
    if (undone.some(({ actor }) => actor.origin === 'model')) await amend(session, brain, memory, { type: 'declined' });
    if (undone.length > 0) return { outcome: 'changed', item: await checkedMemory(brain, memory) };
    if (layerOf(memory) === 'asserted' && memory.branches.length > 0) {
      const joined = { ...memory, branches: [] };
      await brain.store.write({ memories: [joined], enqueue: [{ step: 'verify', id: memory.id }] });
      return { outcome: 'changed', item: await checkedMemory(brain, joined) };
    }
    const item = await checkedMemory(brain, memory);
    if (item.status !== 'superseded' && item.status !== 'stale') return { outcome: 'unchanged', item };
    await amend(session, brain, memory, { type: 'restored', note: item.grounds ?? '' });
    return { outcome: 'changed', item: await checkedMemory(brain, memory) };
  },
});
