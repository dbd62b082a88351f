import * as z from 'zod/mini';
import { hasConditions } from '../activities/anchoring/judge.ts';
import { verifiedCommit } from '../activities/anchoring/survey.ts';
import { SymbolReader } from '../activities/anchoring/symbol-reader.ts';
import { tracesAt } from '../activities/anchoring/traces-at.ts';
import { CommitCode } from '../adapters/git/commit-code.ts';
import { defaultBranch, mergeBase } from '../adapters/git/refs.ts';
import type { Repository } from '../adapters/git/repository.ts';
import { WorkingCode } from '../adapters/git/working-code.ts';
import { readSettingLayers } from '../adapters/home.ts';
import { Change, type FileDiff } from '../memory/code/change.ts';
import { UNCOMMITTED } from '../memory/code/survival.ts';
import { byId, sortBy, unique, uniqueBy } from '../memory/collections.ts';
import { BrainError } from '../memory/errors.ts';
import type { CheckFinding } from '../memory/findings.ts';
import { EVERYWHERE, enclosing } from '../memory/links.ts';
import type { Memory } from '../memory/records.ts';
import { effectiveSettings } from '../memory/settings.ts';
import { commitsBehind } from '../memory/standing.ts';
import { label } from './fields.ts';
import { defineOperation } from './operation.ts';
import { readersFilter, requireCommit } from './reading/code.ts';
import { Inspection } from './reading/inspection.ts';
import { itemsOf } from './reading/items.ts';
import type { Brain } from './session.ts';
import { asOf } from './verifying/as-of.ts';
import { brokenClaims } from './verifying/broken-claims.ts';
import { deadReferences } from './verifying/dead-references.ts';
import { allMemories } from './verifying/subjects.ts';
import { undoneCommits } from './verifying/undone-decisions.ts';

export interface Checked {
  base: string;
  findings: CheckFinding[];
}

/** As in a pull request, the change starts where the two histories part. */
async function baseOf(
  { store }: Brain,
  repository: Repository,
  tip: string,
  typed: string | undefined,
): Promise<string> {
  const { defaultBranch: preferred } = effectiveSettings(await readSettingLayers(store));
  const other = typed
    ? await requireCommit(repository, typed)
    : ((await defaultBranch(repository, preferred))?.commit ?? tip);
  const base = await mergeBase(repository, other, tip);
  if (base) return base;
  throw new BrainError(
    'failure',
    `HEAD and ${typed ?? 'the default branch'} share no history here. If this is a shallow clone, fetch all of it.`,
  );
}

/** The trusted memories that were in force at the base, as far as people and sources say, and that these files bear on. */
async function memoriesAtStake(
  brain: Brain,
  repository: Repository,
  base: string,
  files: FileDiff[],
): Promise<Memory[]> {
  const { store } = brain;
  const keys = unique(files.flatMap(({ oldPath, path }) => [oldPath, path]).flatMap(enclosing));
  const [verdicts, links, notes] = await Promise.all([
    store.verdictsAt([EVERYWHERE, ...keys]),
    store.linksTo('about', keys),
    allMemories(brain, 'asserted'),
  ]);
  const near = await store.memories(unique([...verdicts.map(({ id }) => id), ...links.map(({ from }) => from)]));
  const memories = await asOf(
    repository,
    store,
    base,
    uniqueBy([...near, ...notes.filter(hasConditions)], ({ id }) => id),
  );
  const items = byId(await itemsOf(brain, memories, new Map()));
  return memories.filter(
    ({ id, tags }) => items.get(id)?.status === 'current' && items.get(id)?.trusted && !tags.includes('doubted'),
  );
}

export const check = defineOperation({
  name: 'check',
  input: z.object({ base: z.optional(label) }),

  async run(session, given): Promise<Checked> {
    const [brain, repository] = [await session.open('read'), await session.requireRepository()];
    const { store } = brain;
    if (!(await verifiedCommit(store)))
      session.host.observer.remark(
        'The history has not been read, so its decisions are not checked. Run `brain build` first.',
      );
    const tip = await requireCommit(repository, 'HEAD');
    const [base, filter] = await Promise.all([baseOf(brain, repository, tip, given.base), readersFilter(store)]);
    const code = repository.bare ? new CommitCode(repository, tip) : new WorkingCode(repository);
    const [traced, files] = await Promise.all([
      code.diffFrom(base, filter),
      code.diffFrom(base, { lists: filter.lists, reads: filter.lists }),
    ]);
    const memories = files.length > 0 ? await memoriesAtStake(brain, repository, base, files) : [];

    const traces = await tracesAt(repository, store, base, unique(memories.flatMap(commitsBehind)), filter);
    const undone = await undoneCommits(traces, new Change(UNCOMMITTED, '', traced), code, filter);
    const stored = byId(await store.verdicts(memories.map(({ id }) => id)));
    const sides = {
      before: new Inspection(repository, store, new SymbolReader(new CommitCode(repository, base), store)),
      after: new Inspection(repository, store, new SymbolReader(code, store)),
    };
    const findings = await deadReferences(repository, brain, code, { base, tip }, filter);
    for (const memory of memories) {
      const { id, title, reason, sources } = memory;
      const objections = await brokenClaims(memory, stored, sides, files);
      const undoing = commitsBehind(memory)
        .flatMap((sha) => undone.get(sha) ?? [])
        .slice(0, 1);
      for (const { kind, fact, at } of objections.length > 0 ? objections : undoing)
        findings.push({
          kind,
          path: at?.path ?? null,
          line: at?.line ?? null,
          message: fact,
          id,
          title,
          reason,
          sources,
        });
    }
    return { base, findings: sortBy(findings, ({ path, line, id }) => [path ?? '', line ?? 0, id ?? '']) };
  },
});
