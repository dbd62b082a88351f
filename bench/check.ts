import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { changesOf, tracingFilter } from '../src/activities/anchoring/replay.ts';
import { listCommits } from '../src/adapters/git/refs.ts';
import { findRepository } from '../src/adapters/git/repository.ts';
import { Change } from '../src/memory/code/change.ts';
import { isUndoneBetween } from '../src/memory/code/survival.ts';
import { traceOf, WHOLE_FILE } from '../src/memory/code/trace.ts';
import { Tracer } from '../src/memory/code/tracer.ts';
import { findCommitDecision } from '../src/memory/extraction/commit-decision.ts';
import { parseCommitMessage } from '../src/memory/extraction/commit-message.ts';
import { createPathFilter } from '../src/memory/paths/path-filter.ts';
import type { Trace } from '../src/memory/records.ts';
import { git, printTable, readJsonLines, requireArguments } from './support/harness.ts';

// Replays the rule of `brain check` in one process: each commit, without its message, against the decisions before it.
const [clones = '', ...folders] = requireArguments('bench/check.ts FOLDER_OF_CLONES FOLDER_WITH_STATUS_JSONL...', 2);

const KINDS = ['Reverts of a change to code', 'Other labelled reversals', 'All other commits'] as const;
type Outcome = { kind: (typeof KINDS)[number]; isFlagged: boolean };

async function replay(folder: string): Promise<Outcome[]> {
  const repository = await findRepository(join(clones, basename(folder)));
  if (!repository) throw new Error(`${clones} has no clone of ${basename(folder)}.`);
  const file = join(folder, 'status.jsonl');
  const labelled = existsSync(file) ? readJsonLines<{ commit: string; by: string | null }>(file) : [];
  const log = git(repository.directory, ['log', '--grep=[Rr]evert', '--format=%B']);
  const laterReverted = new Set(log.match(/(?<=reverts commit )[0-9a-f]{40}/g));
  const tracer = new Tracer();
  const before = new Map<string, Trace>();
  const outcomes: Outcome[] = [];
  for await (const [change, { sha, paths }] of changesOf(
    repository,
    await listCommits(repository, ['HEAD'], []),
    tracingFilter(createPathFilter([], [])),
  )) {
    tracer.altered.clear();
    tracer.apply(new Change(sha, '', change.files));
    const undone: string[] = [];
    for (const commit of tracer.altered) {
      const [was, is] = [before.get(commit), tracer.traces.get(commit)];
      if (was && is && isUndoneBetween(was, is)) undone.push(commit);
      if (is) before.set(commit, structuredClone(is));
    }
    const message = parseCommitMessage(change.message);
    const hasCode = (commit: string): boolean => (before.get(commit)?.lines[0]?.hash ?? WHOLE_FILE) !== WHOLE_FILE;
    const reverted = (message.reverts?.commits ?? []).filter(hasCode);
    const reversed = labelled.filter(({ by }) => by === sha).map(({ commit }) => commit);
    const targets = reverted.length > 0 ? reverted : reversed;
    const kind = KINDS[reverted.length > 0 ? 0 : reversed.length > 0 ? 1 : 2];
    outcomes.push({ kind, isFlagged: undone.some((commit) => targets.length === 0 || targets.includes(commit)) });
    if (
      laterReverted.has(sha) ||
      findCommitDecision({ text: change.message, message, paths }) ||
      labelled.some(({ commit }) => commit === sha)
    ) {
      tracer.add(sha, traceOf(change));
      before.set(sha, traceOf(change));
    }
  }
  return outcomes;
}

function row(Repository: string, outcomes: Outcome[]): Record<string, string> {
  const cell = (kind: Outcome['kind']): [string, string] => {
    const some = outcomes.filter((each) => each.kind === kind);
    const flagged = some.filter(({ isFlagged }) => isFlagged).length;
    return [kind, `${flagged} of ${some.length} (${((100 * flagged) / (some.length || 1)).toFixed(1)}%)`];
  };
  return { Repository, ...Object.fromEntries(KINDS.map(cell)) };
}

const results: [string, Outcome[]][] = [];
for (const folder of folders) results.push([basename(folder), await replay(folder)]);
printTable([
  ...results.map(([name, outcomes]) => row(name, outcomes)),
  row(
    'All',
    results.flatMap(([, outcomes]) => outcomes),
  ),
]);
