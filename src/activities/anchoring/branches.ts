import { CommitCode } from '../../adapters/git/commit-code.ts';
import {
  branchTips,
  isAncestor,
  lastCommitTouching,
  listCommits,
  mergeBase,
  presentCommits,
} from '../../adapters/git/refs.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import { Change } from '../../memory/code/change.ts';
import type { Code } from '../../memory/code/port.ts';
import { HashedFile } from '../../memory/code/reconcile.ts';
import { unique } from '../../memory/collections.ts';
import { commitId } from '../../memory/ids.ts';
import { createPathFilter } from '../../memory/paths/path-filter.ts';
import type { Changes, Store } from '../../memory/ports.ts';
import { updateState, writeUnlessForgotten } from '../guarded.ts';
import { sourceChanges, tasksFor } from '../source-changes.ts';
import type { Survey } from './survey.ts';

const BRANCHES = 'branches';
const MOST_BRANCHES = 100;
const SAMPLED_LINES = 40;
const SHORTEST_LINE = 8;
/** A review changes some of a branch before it is squashed. */
const LEAST_MERGED = 0.7;

/** What is known of an unmerged branch. It outlasts the branch, which is often deleted before the next build. */
interface Unmerged {
  name: string;
  tip: string;
  /** Whether the tip was ahead of the default branch. */
  isAhead: boolean;
  /** A sample of the lines that it adds to files, or else of those that it removes. */
  lines: { path: string; hash: number; isRemoval: boolean }[];
  commits: string[];
  notes: string[];
}

async function filesOf(code: Code, lines: { path: string }[]): Promise<Map<string, HashedFile>> {
  const files = new Map<string, HashedFile>();
  for await (const [path, text] of code.texts(unique(lines.map(({ path }) => path))))
    files.set(path, new HashedFile(text));
  return files;
}

async function workOf(
  repository: Repository,
  trunk: string,
  tip: string,
  code: Code,
): Promise<Pick<Unmerged, 'tip' | 'isAhead' | 'lines' | 'commits'>> {
  const base = await mergeBase(repository, tip, trunk);
  const verdictOn = createPathFilter([], []);
  const reads = (path: string): boolean => verdictOn(path) === 'read';
  const { added, removed } = new Change(tip, '', base ? await code.diffFrom(base, { lists: reads, reads }) : []);
  const isRemoval = !added.lines.some(({ text }) => text.trim().length >= SHORTEST_LINE);
  const all = (isRemoval ? removed : added).lines.filter(({ text }) => text.trim().length >= SHORTEST_LINE);
  const sample = all
    .filter((_, index) => index % Math.ceil(all.length / SAMPLED_LINES) === 0)
    .map(({ file, hash }) => ({ path: file.path, hash, isRemoval }));
  // A line that would pass the test without the branch tells nothing.
  const files = await filesOf(base && !isRemoval ? new CommitCode(repository, base) : code, sample);
  const lines = sample.filter(({ path, hash }) => files.get(path)?.lineOf(hash) === undefined);
  return { tip, isAhead: base !== tip, lines, commits: await listCommits(repository, [tip], [trunk]) };
}

/** Notes a branch's work as it is in `code`, and any note that waits for it to merge. */
export async function watchBranch(
  { repository, store }: Pick<Survey, 'repository' | 'store'>,
  branch: { name: string; tip: string; trunk: string; code: Code; note?: string },
): Promise<void> {
  const { name, tip, trunk, code, note } = branch;
  const work = await workOf(repository, trunk, tip, code);
  await updateState<Unmerged[]>(store, BRANCHES, (stored) => {
    const known = stored?.find((each) => each.name === name);
    const notes = unique([...(known?.notes ?? []), ...(note ? [note] : [])]);
    return [...(stored ?? []).filter((each) => each !== known), { name, ...work, notes }].slice(-MOST_BRANCHES);
  });
}

function isContained({ lines }: Unmerged, files: Map<string, HashedFile>): boolean {
  const there = lines.filter(
    ({ path, hash, isRemoval }) => (files.get(path)?.lineOf(hash) === undefined) === isRemoval,
  );
  return lines.length > 0 && there.length >= LEAST_MERGED * lines.length;
}

async function joining(store: Store, { name, commits, notes }: Unmerged, squash: string | null): Promise<Changes> {
  const unmerged = (await store.sources(squash ? commits.map(commitId) : [])).filter(
    ({ branches, presence }) => branches.includes(name) && presence === 'present',
  );
  const changes = await sourceChanges(
    store,
    unmerged.map((stored) => ({ stored, next: { ...stored, branches: [], squashedInto: `commit:${squash}` } })),
  );
  const verdicts = (await store.verdicts(unmerged.map(({ id }) => id))).map(({ traced, ...verdict }) => ({
    ...verdict,
    traced: traced && { ...traced, isUnmerged: undefined },
  }));
  const memories = (await store.memories(notes))
    .filter(({ branches }) => branches.includes(name))
    .map((note) => ({ ...note, branches: [] }));
  return { ...changes, verdicts, memories, enqueue: [...(changes.enqueue ?? []), ...tasksFor('verify', notes)] };
}

/** Brings what is known of each branch up to its tip. Gives those whose tips have moved into the default branch. */
async function catchUp(survey: Survey, watched: Unmerged[]): Promise<Set<string>> {
  const { repository, commit } = survey;
  const tips = await branchTips(repository);
  const absorbed = new Set<string>();
  for (const { name, tip } of watched) {
    const now = tips.get(name) ?? tip;
    if (now === tip) continue;
    if (await isAncestor(repository, now, commit)) absorbed.add(name);
    else await watchBranch(survey, { name, tip: now, trunk: commit, code: new CommitCode(repository, now) });
  }
  return absorbed;
}

/** Lets the memories of branches that have been merged, in any way, join the rest. Gives the number of those branches. */
export async function joinMergedBranches(survey: Survey): Promise<number> {
  const { repository, store, commit, reader } = survey;
  const watched = (await store.state<Unmerged[]>(BRANCHES)) ?? [];
  if (watched.length === 0) return 0;
  const absorbed = await catchUp(survey, watched);
  const branches = (await store.state<Unmerged[]>(BRANCHES)) ?? [];
  const files = await filesOf(
    reader.code,
    branches.flatMap(({ lines }) => lines),
  );
  const ahead = await presentCommits(
    repository,
    branches.flatMap(({ tip, isAhead }) => (isAhead ? [tip] : [])),
  );
  const unreached = new Set(await listCommits(repository, ahead, [commit], 'all'));
  let joined = 0;
  for (const branch of branches) {
    const { name, tip, lines } = branch;
    const isSquashed = isContained(branch, files);
    // A branch whose known work is missing was reset, and not merged.
    const isMerged = (ahead.includes(tip) && !unreached.has(tip)) || (absorbed.has(name) && lines.length === 0);
    if (!isSquashed && !isMerged) continue;
    const squash = isSquashed
      ? await lastCommitTouching(repository, commit, unique(lines.map(({ path }) => path)))
      : null;
    await writeUnlessForgotten(store, async () => ({ changes: await joining(store, branch, squash), result: null }));
    await updateState<Unmerged[]>(store, BRANCHES, (stored) => stored?.filter((each) => each.name !== name) ?? null);
    joined++;
  }
  return joined;
}
