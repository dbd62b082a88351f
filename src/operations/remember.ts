import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { hasConditions, valuesCited } from '../activities/anchoring/judge.ts';
import { writeUnlessForgotten } from '../activities/guarded.ts';
import { unique, uniqueBy } from '../memory/collections.ts';
import { placeText } from '../memory/conditions/condition.ts';
import { BrainError } from '../memory/errors.ts';
import { namedCodeTerms } from '../memory/extraction/code-terms.ts';
import { splitSentences } from '../memory/extraction/sentences.ts';
import { type Forgotten, tombstoneKey } from '../memory/forgetting.ts';
import { rememberedId } from '../memory/ids.ts';
import type { Item } from '../memory/items.ts';
import { type Anchor, MEMORY_KINDS, type Memory } from '../memory/records.ts';
import { isCheckable, UNCHECKED } from '../memory/standing.ts';
import { collapseWhitespace, truncate } from '../memory/text.ts';
import { redacted } from './asserting/amend.ts';
import { anchorsFor } from './asserting/anchors-for.ts';
import { unmergedBranch } from './asserting/branch-for.ts';
import { catchUpIndex } from './asserting/catch-up.ts';
import { conditionsFor } from './asserting/conditions-for.ts';
import { choice, labels, text, wholeNumber } from './fields.ts';
import { defineOperation } from './operation.ts';
import { checkedMemory } from './reading/checked.ts';
import { readersCode } from './reading/code.ts';
import { itemOf } from './reading/items.ts';
import type { Brain } from './session.ts';

const LONGEST_TITLE = 140;

const input = z.object({
  text,
  kind: z.optional(choice(MEMORY_KINDS)),
  at: labels,
  tags: labels,
  premises: labels,
  rules: labels,
  importance: z.optional(wholeNumber(1, 5)),
});

function isInForce({ status, violated }: Item): boolean {
  return status === 'current' || status === 'proposed' || violated;
}

/** The id for a text: that of its live memory, else a new one that revives the last that ended or was forgotten. */
async function placeFor(
  brain: Brain,
  forgotten: Forgotten,
  words: string,
  anchors: Anchor[],
): Promise<{ id: string; stored?: Memory }> {
  for (let id = rememberedId(words, anchors, null); ; id = rememberedId(words, anchors, id)) {
    const [stored] = await brain.store.memories([id]);
    const isLive = stored ? isInForce(await itemOf(brain, stored)) : !forgotten.has(tombstoneKey.id(id));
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
    anchors: uniqueBy([...stored.anchors, ...(hasConditions(said) ? said.anchors : [])], placeText),
    branches:
      stored.branches.length > 0 && said.branches.length > 0 ? unique([...stored.branches, ...said.branches]) : [],
    ...(hasConditions(stored) || hasConditions(said)
      ? { premises: said.premises ?? stored.premises ?? [], rules: said.rules ?? stored.rules ?? [] }
      : {}),
    kind: given.kind ?? stored.kind,
    importance: given.importance ?? stored.importance,
    tags: unique([...stored.tags, ...said.tags]),
  };
}

export const remember = defineOperation({
  name: 'remember',
  input,

  async run(session, given): Promise<Item & { created: boolean }> {
    const [[words = ''], tags, at, typedPremises, typedRules, actor] = await Promise.all([
      redacted([given.text]),
      redacted(given.tags),
      redacted(given.at),
      redacted(given.premises),
      redacted(given.rules),
      session.actor(),
    ]);
    if (!words)
      throw new BrainError('usage', 'There is nothing to remember: the text is empty, or all of it is private.');
    const brain = await session.open('write');
    const codeTerms = namedCodeTerms(words);
    const speaksOfCode = [at, typedPremises, typedRules, codeTerms].some(({ length }) => length > 0);
    const reader = speaksOfCode ? brain.repository && (await readersCode(brain.repository, brain.store)) : null;
    const premises = await conditionsFor(session, brain, reader, typedPremises);
    const rules = await conditionsFor(session, brain, reader, typedRules);
    const anchors = await anchorsFor(session, brain, reader, {
      given: at,
      words,
      implied: [...premises.places, ...rules.places],
    });
    const cited = reader
      ? await valuesCited(
          reader,
          words,
          anchors.map(({ path, symbol }) => ({ path, symbol })),
        )
      : [];
    const kind = given.kind ?? 'fact';
    // A correction or a lesson holds on every branch. A decision, or a claim about the code, is the branch's own.
    const branch =
      kind === 'decision' || premises.texts.length + rules.texts.length > 0 ? await unmergedBranch(brain) : null;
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
      branches: branch ? [branch.name] : [],
      tags: unique(tags.map((tag) => tag.toLowerCase())).filter(Boolean),
      importance: given.importance ?? (kind === 'correction' ? 4 : 3),
      sources: [],
      evidence: [],
      codeTerms,
      anchors,
      ...(premises.texts.length > 0 && { premises: premises.texts }),
      ...(rules.texts.length > 0 && { rules: rules.texts }),
      ...(cited.length > 0 && { cited }),
      origin: actor.origin,
      scope: kind === 'handoff' ? 'personal' : 'project',
      trusted: true,
      status: 'current',
      grounds: `stated by ${actor.origin === 'agent' ? 'agent ' : ''}${actor.name}; ${UNCHECKED}`,
      supersededBy: null,
      conflictsWith: [],
    };

    const { memory, created } = await writeUnlessForgotten(brain.store, async (forgotten) => {
      const { id, stored } = await placeFor(brain, forgotten, words, anchors.slice(0, given.at.length));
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
              ...(isCheckable(memory) ? [{ step: 'verify' as const, id }] : []),
            ],
          };
      return { changes, result: { memory, created: !stored } };
    });
    if (memory.branches.length > 0) await branch?.watchFor(memory.id);
    await catchUpIndex(session, brain);
    return { ...(await checkedMemory(brain, memory)), created };
  },
});
