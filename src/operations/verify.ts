import * as z from 'zod/mini';
import { verifiedCommit } from '../activities/anchoring/survey.ts';
import { SymbolReader } from '../activities/anchoring/symbol-reader.ts';
import { tracesAt } from '../activities/anchoring/traces-at.ts';
import { CommitCode } from '../adapters/git/commit-code.ts';
import { branchNameOf, isAncestor, resolveCommit } from '../adapters/git/refs.ts';
import type { Repository } from '../adapters/git/repository.ts';
import { byId, unique } from '../memory/collections.ts';
import { BrainError } from '../memory/errors.ts';
import { commitId } from '../memory/ids.ts';
import { type Item, sourceItem } from '../memory/items.ts';
import type { Memory, Source } from '../memory/records.ts';
import { commitsBehind } from '../memory/standing.ts';
import { flag, label } from './fields.ts';
import { defineOperation } from './operation.ts';
import { inspectMemories, withCommitStatuses } from './reading/checked.ts';
import { readersCode, readersFilter, requireCommit } from './reading/code.ts';
import { Inspection } from './reading/inspection.ts';
import { itemsOf } from './reading/items.ts';
import { isSource } from './reading/lookup.ts';
import type { Brain } from './session.ts';
import { asOf, asVerdicts } from './verifying/as-of.ts';
import { type DeepCheck, deepChecked } from './verifying/deep.ts';
import { allMemories, subjectOf } from './verifying/subjects.ts';

export interface Verified {
  items: (Item & { deep?: DeepCheck })[];
}

/** A working tree that is ahead of the last build is followed commit by commit, and any other from where it forked. */
async function historyTip({ store }: Brain, repository: Repository, reader: SymbolReader): Promise<string | null> {
  if (reader.code.commit) return reader.code.commit;
  const [head, verified] = await Promise.all([resolveCommit(repository, 'HEAD'), verifiedCommit(store)]);
  const isAside =
    head && verified && (await resolveCommit(repository, verified)) && !(await isAncestor(repository, verified, head));
  return isAside ? verified : head;
}

async function verifiedItems(
  brain: Brain,
  repository: Repository,
  reader: SymbolReader,
  subjects: (Memory | Source)[],
): Promise<Item[]> {
  const { store } = brain;
  const shasOf = (subject: Memory | Source): string[] =>
    commitsBehind(isSource(subject) ? { sources: [subject.ref] } : subject);
  const [tip, shas, filter] = [
    await historyTip(brain, repository, reader),
    unique(subjects.flatMap(shasOf)),
    await readersFilter(store),
  ];
  const inspection = new Inspection(repository, store, reader);
  const traces = tip ? await tracesAt(repository, store, tip, shas, filter) : new Map();
  if (tip && !reader.code.commit) await inspection.advance(traces, tip);
  const elsewhere = reader.code.commit
    ? []
    : await store.verdicts(shas.filter((sha) => !traces.has(sha)).map(commitId));
  await inspection.advanceStored(elsewhere);

  const stored = subjects.filter((subject): subject is Memory => !isSource(subject));
  const memories = (reader.code.commit ? await asOf(repository, store, reader.code.commit, stored) : stored).map(
    (memory) => (shasOf(memory).some((sha) => traces.has(sha)) ? { ...memory, branches: [] } : memory),
  );
  const verdicts = byId([
    ...(await store.verdicts(memories.map(({ id }) => id))),
    ...elsewhere,
    ...asVerdicts(tip ?? '', traces),
  ]);
  await inspectMemories(brain, inspection, memories, verdicts);
  const known = byId(await itemsOf(brain, memories, verdicts));
  const items = subjects.flatMap((subject) => {
    const own = shasOf(subject);
    const item = isSource(subject)
      ? sourceItem(traces.has(own[0] ?? '') ? { ...subject, branches: [] } : subject, brain.branch())
      : known.get(subject.id);
    const isAbsent =
      own.length > 0 && !own.some((sha) => verdicts.has(commitId(sha))) && (item?.status ?? 'current') === 'current';
    return item
      ? [isAbsent ? { ...item, status: 'proposed' as const, grounds: 'its commit is not in this history' } : item]
      : [];
  });
  return withCommitStatuses(brain, items, verdicts);
}

export const verify = defineOperation({
  name: 'verify',
  input: z.object({
    ids: z._default(z.array(label).check(z.maxLength(10_000)), []),
    ref: z.optional(label),
    deep: flag,
  }),

  async run(session, { ids, ref, deep }): Promise<Verified> {
    const [opened, repository] = [await session.open('read'), await session.requireRepository()];
    if (deep && ids.length === 0)
      throw new BrainError('usage', '--deep costs a model call for each memory, so name those to check.');
    const reader = ref
      ? new SymbolReader(new CommitCode(repository, await requireCommit(repository, ref)), opened.store)
      : await readersCode(repository, opened.store);
    const branch = ref ? await branchNameOf(repository, ref) : opened.branch();
    const brain = { ...opened, branch: () => branch };
    const subjects: (Memory | Source)[] =
      ids.length > 0 ? [] : (await allMemories(brain)).filter(({ status }) => status !== 'superseded');
    for (const id of ids) subjects.push(await subjectOf(brain, repository, id));
    const items = await verifiedItems(brain, repository, reader, subjects);
    return { items: deep ? await deepChecked(brain, repository, reader, items) : items };
  },
});
