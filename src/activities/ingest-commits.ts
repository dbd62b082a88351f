import { setImmediate } from 'node:timers/promises';
import type { Commit } from '../adapters/git/commits.ts';
import { listCommits, resolveCommit } from '../adapters/git/refs.ts';
import type { Batch, View } from '../memory/build.ts';
import { byId } from '../memory/collections.ts';
import { diffTerms } from '../memory/diff-terms.ts';
import { messageOf } from '../memory/errors.ts';
import { isBotNoise, parseCommitMessage } from '../memory/extraction/commit-message.ts';
import { type Forgotten, forgottenSource } from '../memory/forgetting.ts';
import { commitId } from '../memory/ids.ts';
import type { Source } from '../memory/records.ts';
import { redact } from '../memory/redaction/redact.ts';
import { type CommitFacts, commitSource } from '../memory/sources/commit-source.ts';
import { truncate } from '../memory/text.ts';
import type { ProjectContext } from './context.ts';
import { type Failures, recordFailures } from './failures.ts';
import { writeUnlessForgotten } from './guarded.ts';
import { branchesWith, countNew, type Revision, sourceChanges } from './source-changes.ts';
import { readerOf } from './view-reader.ts';

const BATCH_SIZE = 1000;
const LONGEST_MESSAGE = 65_536;
const REVERTED_MERGE = /reverts commit ([0-9a-f]{40,64}),\s+reversing\s+changes\s+made\s+to\s+([0-9a-f]{40,64})/;

/** Merges are not stored, so the revert of one stands for the revert of each commit that it brought in. */
async function mergedCommitsRevertedBy({ repository }: ProjectContext, text: string): Promise<string[]> {
  const [, merge, mainline] = REVERTED_MERGE.exec(text) ?? [];
  if (!merge || !mainline || !(await resolveCommit(repository, merge)) || !(await resolveCommit(repository, mainline)))
    return [];
  return listCommits(repository, [merge], [mainline]);
}

async function factsOf(context: ProjectContext, commit: Commit, redacted: string[]): Promise<CommitFacts | null> {
  const [fullText = '', changedLines = '', author = ''] = redacted;
  const text = truncate(fullText.trim(), LONGEST_MESSAGE);
  const message = parseCommitMessage(text);
  if (isBotNoise(author, commit.email, message)) return null;
  message.reverts?.commits.push(...(await mergedCommitsRevertedBy(context, text)));
  return { ...commit, author, text, message, codeTerms: diffTerms(changedLines) };
}

function revise(facts: CommitFacts, stored: Source | undefined, view: View, forgotten: Forgotten): Revision {
  // A thinner clone must not erase the diff that a fuller one gave.
  const keepsDiff = facts.diffIncomplete && stored?.presence === 'present' && !stored.diffIncomplete;
  const diff = keepsDiff ? { paths: stored.paths, codeTerms: stored.codeTerms, diffIncomplete: false } : {};
  const source = commitSource({ ...facts, ...diff }, branchesWith(stored, view.branch));
  if (stored?.squashedInto) source.squashedInto = stored.squashedInto;
  return { stored, next: forgotten.covers(source) ? forgottenSource(source) : source };
}

/** `git merge --squash` lists the commits that it took, so those that were read on their branch are merged now. */
async function squashedCommits({ store }: ProjectContext, squashes: Commit[]): Promise<Revision[]> {
  const revisions: Revision[] = [];
  for (const { sha, message } of squashes.filter((commit) =>
    commit.message.includes('Squashed commit of the following:'),
  )) {
    const listed = await store.sources((message.match(/(?<=^commit )[0-9a-f]{40,64}$/gm) ?? []).map(commitId));
    const unmerged = listed.filter(({ branches, presence }) => branches.length > 0 && presence === 'present');
    revisions.push(
      ...unmerged.map((stored) => ({ stored, next: { ...stored, branches: [], squashedInto: `commit:${sha}` } })),
    );
  }
  return revisions;
}

/** Reads the commits of a view from position `done` on. Those that are stored are not read again. */
export async function ingestCommits(context: ProjectContext, view: View, done: number): Promise<Batch> {
  const { store } = context;
  const reader = readerOf(context, view);
  const all = await reader.commits();
  const shas = all.slice(done, done + BATCH_SIZE);
  if (shas.length === 0) return { tally: {}, done, total: done };

  const failed: Failures = {};
  const tally = await writeUnlessForgotten(store, async (forgotten) => {
    const stored = byId(await store.sources(shas.map(commitId)));
    const revisions: Revision[] = [];
    const unread: string[] = [];
    for (const sha of shas) {
      const source = stored.get(commitId(sha));
      if (!source || view.reread || source.presence !== 'present' || source.diffIncomplete) unread.push(sha);
      else revisions.push({ stored: source, next: { ...source, branches: branchesWith(source, view.branch) } });
    }

    const upcoming = unread.length === shas.length ? all.slice(done + BATCH_SIZE, done + 2 * BATCH_SIZE) : [];
    const commits = await reader.readCommits(unread, upcoming);
    const redacted = await redact(
      commits.flatMap((commit) => [commit.message, commit.changedLines.replace(/^[-+]/gm, ''), commit.author]),
    );
    for (const [index, commit] of commits.entries()) {
      // Git stalls on the next batch unless its pipe is emptied now and then.
      if (index % 16 === 0) await setImmediate();
      const previous = stored.get(commitId(commit.sha));
      try {
        const facts = await factsOf(context, commit, redacted.slice(index * 3, index * 3 + 3));
        revisions.push(facts ? revise(facts, previous, view, forgotten) : { stored: previous, next: null });
      } catch (error) {
        failed[`commit:${commit.sha}`] = messageOf(error);
      }
    }
    if (view.branch === null) revisions.push(...(await squashedCommits(context, commits)));
    const result = { commits: commits.length, sources: countNew(revisions), failed: Object.keys(failed).length };
    return { changes: await sourceChanges(store, revisions, view.reread), result };
  });
  await recordFailures(
    store,
    shas.map((sha) => `commit:${sha}`),
    failed,
  );
  return { tally, done: done + shas.length, total: all.length };
}
