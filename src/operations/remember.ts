import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { writeUnlessForgotten } from '../activities/guarded.ts';
import { unique } from '../memory/collections.ts';
import { BrainError } from '../memory/errors.ts';
import { namedCodeTerms } from '../memory/extraction/code-terms.ts';
import { splitSentences } from '../memory/extraction/sentences.ts';
import { type Forgotten, tombstoneKey } from '../memory/forgetting.ts';
import { rememberedId } from '../memory/ids.ts';
import type { Item } from '../memory/items.ts';
import { type Anchor, MEMORY_KINDS, type Memory } from '../memory/records.ts';
import { collapseWhitespace, truncate } from '../memory/text.ts';
import { redacted } from './asserting/amend.ts';
import { anchorsFor } from './asserting/anchors-for.ts';
import { catchUpIndex } from './asserting/catch-up.ts';
import { choice, labels, text, wholeNumber } from './fields.ts';
import { defineOperation } from './operation.ts';
import { itemOf } from './reading/items.ts';
import type { Brain } from './session.ts';

const LONGEST_TITLE = 140;

const input = z.object({
  text,
  kind: z.optional(choice(MEMORY_KINDS)),
  at: labels,
  tags: labels,
  importance: z.optional(wholeNumber(1, 5)),
});

/** The id for a text: that of its live memory, else a new one that revives the last that ended or was forgotten. */
async function placeFor(
  brain: Brain,
  forgotten: Forgotten,
  words: string,
  anchors: Anchor[],
): Promise<{ id: string; stored?: Memory }> {
  for (let id = rememberedId(words, anchors, null); ; id = rememberedId(words, anchors, id)) {
    const [stored] = await brain.store.memories([id]);
    const isLive = stored ? (await itemOf(brain, stored)).status === 'current' : !forgotten.has(tombstoneKey.id(id));
    if (isLive) return { id, stored };
  }
}

/** Saying it again may add to a memory. A person makes an agent's note their own; an agent cannot alter a person's. */
function restated(stored: Memory, said: Memory, given: z.output<typeof input>): Memory {
  if (stored.origin === 'person' && said.origin === 'agent') return stored;
  const voice = stored.origin === said.origin ? stored : said;
  return {
    ...voice,
    date: stored.date,
    scope: stored.scope,
    anchors: stored.anchors,
    kind: given.kind ?? stored.kind,
    importance: given.importance ?? stored.importance,
    tags: unique([...stored.tags, ...said.tags]),
  };
}

export const remember = defineOperation({
  name: 'remember',
  input,

  async run(session, given): Promise<Item & { created: boolean }> {
    const [[words = '', ...labelled], actor] = await Promise.all([
      redacted([given.text, ...given.tags, ...given.at]),
      session.actor(),
    ]);
    if (!words)
      throw new BrainError('usage', 'There is nothing to remember: the text is empty, or all of it is private.');
    const brain = await session.open('write');
    const anchors = await anchorsFor(session, brain, labelled.slice(given.tags.length), words);
    const kind = given.kind ?? 'fact';
    const flat = collapseWhitespace(words);
    const said: Omit<Memory, 'id'> = {
      aliases: [],
      kind,
      title: truncate(
        flat.length <= LONGEST_TITLE ? flat : collapseWhitespace(splitSentences(words)[0] ?? flat),
        LONGEST_TITLE,
      ),
      text: words,
      reason: null,
      rejected: [],
      date: new Date().toISOString(),
      author: actor.name,
      branches: [],
      tags: unique(labelled.slice(0, given.tags.length).map((tag) => tag.toLowerCase())).filter(Boolean),
      importance: given.importance ?? (kind === 'correction' ? 4 : 3),
      sources: [],
      evidence: [],
      codeTerms: namedCodeTerms(words),
      anchors,
      origin: actor.origin,
      scope: kind === 'handoff' ? 'personal' : 'project',
      trusted: true,
      status: 'current',
      grounds: `stated by ${actor.origin === 'agent' ? 'agent ' : ''}${actor.name}; not checked against the code`,
      supersededBy: null,
      conflictsWith: [],
    };

    const { memory, created } = await writeUnlessForgotten(brain.store, async (forgotten) => {
      const { id, stored } = await placeFor(brain, forgotten, words, given.at.length > 0 ? anchors : []);
      if (!stored && actor.origin === 'agent' && forgotten.has(tombstoneKey.remembered(words))) {
        throw new BrainError('conflict', 'A person chose to forget this, and only a person can add it again.');
      }
      const memory = stored ? restated(stored, { ...said, id }, given) : { id, ...said };
      const changes = isDeepStrictEqual(memory, stored)
        ? {}
        : {
            memories: [memory],
            enqueue: [
              { step: 'index' as const, id },
              { step: 'relate' as const, id, priority: 1 },
              ...(anchors.length > 0 ? [{ step: 'verify' as const, id }] : []),
            ],
          };
      return { changes, result: { memory, created: !stored } };
    });
    await catchUpIndex(session, brain);
    return { ...(await itemOf(brain, memory)), created };
  },
});
