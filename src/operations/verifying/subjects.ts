import { memoriesCiting } from '../../activities/deduplicate.ts';
import { readCommits } from '../../adapters/git/commits.ts';
import { resolveCommit } from '../../adapters/git/refs.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import { BrainError } from '../../memory/errors.ts';
import { parseCommitMessage } from '../../memory/extraction/commit-message.ts';
import { commitId } from '../../memory/ids.ts';
import type { Memory, Source } from '../../memory/records.ts';
import { commitSource } from '../../memory/sources/commit-source.ts';
import { commitsBehind } from '../../memory/standing.ts';
import { redacted } from '../asserting/amend.ts';
import { readersFilter } from '../reading/code.ts';
import { findRecord, isSource } from '../reading/lookup.ts';
import type { Brain } from '../session.ts';

const PAGE = 2000;

/** A merge, a bot's commit, or one that no build has read. */
async function unstoredCommit(brain: Brain, repository: Repository, sha: string): Promise<Source> {
  const [commit] = await readCommits(repository, [sha], await readersFilter(brain.store));
  if (!commit) throw new BrainError('failure', `git could not read commit ${sha}.`);
  const [text = '', author = ''] = await redacted([commit.message, commit.author]);
  return commitSource({ ...commit, text, author, message: parseCommitMessage(text), codeTerms: [] }, []);
}

/** What a name asks about. A commit that holds a decision stands for it. */
export async function subjectOf(brain: Brain, repository: Repository, typed: string): Promise<Memory | Source> {
  const sha = /^commit:/i.test(typed) ? await resolveCommit(repository, typed.slice('commit:'.length)) : null;
  const [stored] = sha ? await brain.store.sources([commitId(sha)]) : [];
  if (stored?.presence === 'forgotten') throw new BrainError('failure', `${typed} was forgotten.`);
  const record = !sha
    ? await findRecord(brain, typed)
    : stored?.presence === 'present'
      ? stored
      : await unstoredCommit(brain, repository, sha);
  if (!isSource(record)) return record;
  const memories = await memoriesCiting(brain.store, [record.id]);
  const own = memories.find(
    (memory) => record.kind !== 'commit' || `commit:${commitsBehind(memory)[0]}` === record.ref,
  );
  if (!own && record.kind !== 'commit')
    throw new BrainError('usage', `${record.ref} holds no decision, so there is nothing to verify.`);
  return own ?? record;
}

/** Newest first. */
export async function allMemories({ store }: Brain, layer?: 'asserted'): Promise<Memory[]> {
  const memories: Memory[] = [];
  for (let page: Memory[] | null = null; page === null || page.length === PAGE; memories.push(...page))
    page = await store.listMemories({ layer, order: 'date', limit: PAGE, after: memories.at(-1) });
  return memories;
}
