import * as z from 'zod/mini';
import type { Item } from '../memory/items.ts';
import { MEMORY_KINDS, STATUSES } from '../memory/records.ts';
import { choice, flag, label, wholeNumber } from './fields.ts';
import { defineOperation } from './operation.ts';
import { checkedMemories } from './reading/checked.ts';
import { firstItems } from './reading/listing.ts';

export const list = defineOperation({
  name: 'list',
  input: z.object({
    kind: z.optional(choice(MEMORY_KINDS)),
    status: z.optional(choice(STATUSES)),
    tag: z.optional(label),
    all: flag,
    limit: z.optional(wholeNumber(1, 10_000_000)),
  }),

  async run(session, { kind, status, tag, all, limit = Number.POSITIVE_INFINITY }): Promise<{ items: Item[] }> {
    const accepts = (item: Item): boolean =>
      (status ? item.status === status : all || item.status !== 'superseded') &&
      (all || status === 'superseded' || !item.closed) &&
      (all || tag === 'doubted' || !item.tags.includes('doubted')) &&
      (all || kind === 'handoff' || item.kind !== 'handoff' || item.status === 'current') &&
      (!tag || item.tags.includes(tag.toLowerCase()));
    return {
      items: await firstItems(await session.open('read'), { kind, order: 'date', limit }, accepts, checkedMemories),
    };
  },
});
