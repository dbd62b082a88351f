import * as z from 'zod/mini';
import { PACK_SHORTLIST } from '../activities/compile.ts';
import { composePack, type Pack } from '../memory/pack.ts';
import { defineOperation } from './operation.ts';
import { checked, checkedMemories } from './reading/checked.ts';
import { itemsById } from './reading/items.ts';
import { keptMemories } from './reading/kept.ts';

const MOST_KEPT = 10;

export const pack = defineOperation({
  name: 'pack',
  input: z.object({}),

  async run(session): Promise<Pack> {
    const brain = await session.open('read');
    const shortlist = await checked(
      brain,
      await itemsById(brain, (await brain.store.state<string[]>(PACK_SHORTLIST)) ?? []),
    );
    const items = [...(await keptMemories(brain, MOST_KEPT, checkedMemories)), ...shortlist];
    const withStatus = (wanted: string) =>
      items.filter(({ status, trusted, conflictsWith }) => status === wanted && trusted && conflictsWith.length === 0);
    return composePack(withStatus('current'), withStatus('stale'));
  },
});
