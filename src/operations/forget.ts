import * as z from 'zod/mini';
import { BrainError, messageOf } from '../memory/errors.ts';
import { sessionOf } from '../memory/sessions/names.ts';
import { type Amended, amend } from './asserting/amend.ts';
import { type Purged, purge, type Target } from './asserting/purge.ts';
import { flag, label } from './fields.ts';
import { defineOperation } from './operation.ts';
import { findMemory, findRecord, isSource, sourcesByRef } from './reading/lookup.ts';
import { deriveNow } from './reindex.ts';
import type { Brain } from './session.ts';

async function targetOf(brain: Brain, name: string, asSource: boolean): Promise<Target> {
  if (name.includes(':')) {
    const sources = await sourcesByRef(brain, name);
    if (sources.length > 0)
      return { memories: [], sources, refs: name.startsWith('commit:') ? [] : [name.replace(/^doc:\.\//, 'doc:')] };
  }
  const record = await findRecord(brain, name);
  if (isSource(record)) return { memories: [], sources: [record], refs: [] };
  const cited = asSource ? await Promise.all(record.sources.map((ref) => sourcesByRef(brain, ref))) : [];
  return { memories: [record], sources: cited.flat(), refs: [] };
}

export const forget = defineOperation({
  name: 'forget',
  input: z.object({ id: label, source: flag }),

  async run(session, { id, source }): Promise<{ forgotten: Purged }> {
    const brain = await session.open('read');
    const forgotten = await purge(brain.store, await targetOf(brain, id, source));
    brain.journal?.(true)?.erase(forgotten.sources.flatMap((ref) => sessionOf(ref) ?? []));
    const onWait = () =>
      session.host.observer.remark('Forgotten. Waiting for a build to finish, to clear the index too.');
    try {
      await deriveNow(brain, onWait);
    } catch (error) {
      const problem = `It is forgotten, but its words stay in the search index until \`brain reindex\` or a build: ${messageOf(error)}`;
      throw new BrainError('failure', problem, { cause: error });
    }
    await brain.store.scrub();
    return { forgotten };
  },
});

/** Only a user deletes. An agent's wish is noted on the memory, and `brain status` shows it. */
export const proposeForgetting = defineOperation({
  name: 'propose-forgetting',
  input: z.object({ id: label, note: z.optional(label) }),

  async run(session, { id, note }): Promise<Amended> {
    const brain = await session.open('read');
    return amend(session, brain, await findMemory(brain, id), { type: 'forgetting-proposed', note });
  },
});
