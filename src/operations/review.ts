import * as z from 'zod/mini';
import { sortBy, unique } from '../memory/collections.ts';
import { BrainError } from '../memory/errors.ts';
import { claimDigest, type Item } from '../memory/items.ts';
import type { Amendment, Memory } from '../memory/records.ts';
import { type Amended, amend } from './asserting/amend.ts';
import { keepApart } from './asserting/keep-apart.ts';
import { choice, flag, label } from './fields.ts';
import { forget } from './forget.ts';
import { defineOperation, perform } from './operation.ts';
import { itemOf, itemsById, itemsOf, namesOf } from './reading/items.ts';
import { firstItems } from './reading/listing.ts';
import { findMemory } from './reading/lookup.ts';
import { restore } from './restore.ts';
import type { Brain, Session } from './session.ts';

/** The first three wait for a person. The last two are what a model did by itself. */
const CONCERNS = ['proposal', 'conflict', 'claim', 'superseded', 'merged'] as const;
export type Concern = (typeof CONCERNS)[number];

export interface ReviewEntry {
  concern: Concern;
  item: Item;
  /** The memories that it conflicts with, or that would replace it or did. */
  others: Item[];
}

function concernOf(item: Item): Concern | null {
  const isInForce = item.status === 'current';
  if (item.proposals.length > 0 && item.status !== 'superseded') return 'proposal';
  if (isInForce && item.conflictsWith.length > 0) return 'conflict';
  if (isInForce && !item.trusted && !item.tags.includes('doubted')) return 'claim';
  if (item.status === 'superseded' && /^superseded by model |a model judged/.test(item.grounds ?? ''))
    return 'superseded';
  return item.tags.includes('merged') ? 'merged' : null;
}

async function entryOf(brain: Brain, item: Item, concern: Concern): Promise<ReviewEntry> {
  const ids =
    concern === 'conflict'
      ? item.conflictsWith
      : [...item.proposals.map(({ successor }) => successor), item.supersededBy];
  return { concern, item, others: await itemsById(brain, unique(ids.filter((id) => id !== null))) };
}

export const listReviews = defineOperation({
  name: 'list-reviews',
  input: z.object({ all: flag }),

  async run(session, { all }): Promise<{ entries: ReviewEntry[] }> {
    const brain = await session.open('read');
    const shown: readonly (Concern | null)[] = all ? CONCERNS : CONCERNS.slice(0, 3);
    const items = await firstItems(
      brain,
      { order: 'date', limit: Number.POSITIVE_INFINITY },
      (item) => shown.includes(concernOf(item)),
      itemsOf,
    );
    const entries: ReviewEntry[] = [];
    for (const item of items) {
      const entry = await entryOf(brain, item, concernOf(item) ?? 'claim');
      const isListed = (other: Item): boolean =>
        entries.some((each) => each.concern === 'conflict' && each.item.id === other.id);
      if (entry.concern !== 'conflict' || !entry.others.every(isListed)) entries.push(entry);
    }
    return { entries: sortBy(entries, ({ concern }) => [CONCERNS.indexOf(concern)]) };
  },
});

async function accept(
  session: Session,
  brain: Brain,
  memory: Memory,
  { concern, item, others }: ReviewEntry,
): Promise<void> {
  const [successor] = others;
  if (concern === 'claim') await amend(session, brain, memory, { type: 'accepted', note: claimDigest(memory) });
  if (concern === 'proposal' && successor)
    await amend(session, brain, memory, { type: 'superseded', successor: successor.id, note: 'accepted in review' });
  if (concern === 'proposal' && !successor) await perform(forget, session, { id: item.id });
  for (const other of concern === 'conflict' ? others : []) {
    await amend(session, brain, await findMemory(brain, other.id), {
      type: 'superseded',
      successor: item.id,
      note: 'their conflict was settled in review',
    });
  }
}

async function reject(session: Session, brain: Brain, memory: Memory, { concern, others }: ReviewEntry): Promise<void> {
  if (concern === 'claim') await amend(session, brain, memory, { type: 'dismissed' });
  if (concern === 'proposal') await amend(session, brain, memory, { type: 'declined' });
  if (concern === 'superseded') await perform(restore, session, { id: memory.id });
  if (concern === 'merged') await keepApart(session, brain, memory, true);
  if (concern === 'conflict')
    await amend(session, brain, memory, { type: 'compatible', note: others.map(({ id }) => id).join(' ') });
}

const RULINGS: Amendment['type'][] = ['accepted', 'dismissed', 'declined', 'compatible', 'restored', 'superseded'];

async function undo(session: Session, brain: Brain, memory: Memory): Promise<boolean> {
  const names = namesOf(memory);
  const rulings = (await brain.store.amendments()).filter(
    ({ memoryId, type, successor, note, actor }) =>
      actor.origin === 'person' &&
      RULINGS.includes(type) &&
      (names.includes(memoryId) || (names.includes(successor ?? '') && note?.includes('settled in review'))),
  );
  if (rulings.length > 0) await brain.store.write({ removeAmendments: rulings });
  return (await keepApart(session, brain, memory, false)) || rulings.length > 0;
}

export const ruleOn = defineOperation({
  name: 'rule-on',
  input: z.object({ action: choice(['accept', 'reject', 'undo']), id: label }),

  async run(session, { action, id }): Promise<Amended | { outcome: 'forgotten'; item: Item }> {
    const brain = await session.open('read');
    const memory = await findMemory(brain, id);
    const item = await itemOf(brain, memory);
    const concern = concernOf(item);
    if (action === 'undo') {
      if (!(await undo(session, brain, memory))) return { outcome: 'unchanged', item };
    } else {
      if (!concern)
        throw new BrainError('usage', `[${memory.id}] does not wait for a review. \`brain review\` lists what does.`);
      if (action === 'accept' && (concern === 'merged' || concern === 'superseded'))
        return { outcome: 'unchanged', item };
      await (action === 'accept' ? accept : reject)(session, brain, memory, await entryOf(brain, item, concern));
    }
    const [now] = await brain.store.memories([memory.id]);
    return now ? { outcome: 'changed', item: await itemOf(brain, now) } : { outcome: 'forgotten', item };
  },
});
