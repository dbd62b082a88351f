import { githubRepositoryOf, githubToken } from '../adapters/github/access.ts';
import { githubClient, RateLimited } from '../adapters/github/client.ts';
import { ThreadReader } from '../adapters/github/threads.ts';
import type { Batch } from '../memory/build.ts';
import { byId, unique } from '../memory/collections.ts';
import { forgottenSource } from '../memory/forgetting.ts';
import { namedKey } from '../memory/keys.ts';
import type { PathFilter } from '../memory/paths/path-filter.ts';
import { redact } from '../memory/redaction/redact.ts';
import { partOfThreadName, withoutPart } from '../memory/sources/names.ts';
import { type Thread, type ThreadKind, threadSources } from '../memory/sources/thread-sources.ts';
import { goneSource } from '../memory/sources/withdrawal.ts';
import type { ProjectContext } from './context.ts';
import { type ThreadsCursor, threadsKey } from './cursors.ts';
import { readFailures, recordFailures } from './failures.ts';
import { writeUnlessForgotten } from './guarded.ts';
import { countNew, isChange, type Revision, sourceChanges } from './source-changes.ts';
import { filterOf } from './view-reader.ts';

const BATCH_SIZE = 25;

/** Leaves out the secrets, and what reviewers said on files that are never read, as they quote those files. */
async function cleaned(threads: Thread[], verdictOn: PathFilter): Promise<Thread[]> {
  const isRead = (path: string | null): boolean => path === null || verdictOn(path) === 'read';
  const texts = await redact(
    threads.flatMap(({ title, opening, comments }) => [title, opening.body, ...comments.map(({ body }) => body)]),
  );
  let position = 0;
  const next = (): string => texts[position++] ?? '';
  return threads.map((thread) => ({
    ...thread,
    title: next(),
    opening: { ...thread.opening, body: next() },
    comments: thread.comments.map((post) => ({ ...post, body: next() })).filter(({ path }) => isRead(path)),
    change: thread.change && { ...thread.change, paths: thread.change.paths.filter(isRead) },
  }));
}

/** A pass starts with the items that were parked, then lists what changed since the last pass. */
async function startedPass({ store }: ProjectContext, kind: ThreadKind, cursor: ThreadsCursor): Promise<Pass> {
  const parked = Object.keys(await readFailures(store)).filter((ref) => ref.startsWith(`${kind}:`));
  return {
    pending: parked.map((ref) => Number(ref.slice(kind.length + 1))),
    after: null,
    isListed: false,
    newest: cursor.since,
    total: 0,
  };
}

type Pass = NonNullable<ThreadsCursor['pass']>;

/** An item that changes during a pass moves ahead of `newest`, where the next pass finds it. */
async function withNextPage(reader: ThreadReader, pass: Pass, since: string): Promise<Pass> {
  const { items, next, total } = await reader.list(pass.after);
  const changed = items.filter(({ updatedAt }) => updatedAt >= since);
  return {
    pending: unique([...pass.pending, ...changed.map(({ number }) => number)]),
    after: next,
    isListed: next === null || changed.length < items.length,
    newest: pass.after === null ? (items[0]?.updatedAt ?? since) : pass.newest,
    total: since ? 0 : total,
  };
}

/** Stores the threads, takes out the posts of `refs` that are gone, and moves the cursor, all at once. */
function storeThreads(
  { store }: ProjectContext,
  refs: string[],
  threads: Thread[],
  state: Record<string, unknown>,
): Promise<{ changed: number; sources: number }> {
  return writeUnlessForgotten(store, async (forgotten) => {
    const stored = byId(await store.sourcesByKey(refs.map((ref) => namedKey(partOfThreadName(ref)))));
    const read = byId(
      threads.flatMap(threadSources).map((source) => (forgotten.covers(source) ? forgottenSource(source) : source)),
    );
    const deleted = [...stored.values()].filter(({ id, presence }) => !read.has(id) && presence === 'present');
    const revisions: Revision[] = [
      ...Array.from(read.values(), (next) => ({ stored: stored.get(next.id), next })),
      ...deleted.map((source) => ({ stored: source, next: goneSource(source, `${source.ref} was deleted`) })),
    ];
    const changed = unique(
      revisions.filter(isChange).map((each) => withoutPart((each.next ?? each.stored)?.ref ?? '')),
    ).length;
    return {
      changes: { ...(await sourceChanges(store, revisions)), state },
      result: { changed, sources: countNew(revisions) },
    };
  });
}

async function nextBatch(
  context: ProjectContext,
  kind: ThreadKind,
  commit: string | null,
  done: number,
): Promise<Batch> {
  const { store, settings, project } = context;
  const repository = githubRepositoryOf(settings, project.url);
  const reader = new ThreadReader(githubClient(repository, await githubToken(repository.host)), repository, kind);
  const key = threadsKey(kind);
  const place = `${repository.endpoint} ${repository.owner}/${repository.name}`.toLowerCase();
  const stored = await store.state<ThreadsCursor>(key);
  const cursor: ThreadsCursor = stored?.place === place ? stored : { place, since: '', pass: null, isResumed: false };

  let pass = cursor.pass ?? (await startedPass(context, kind, cursor));
  if (pass.pending.length < BATCH_SIZE && !pass.isListed) pass = await withNextPage(reader, pass, cursor.since);
  const [numbers, pending] = [pass.pending.slice(0, BATCH_SIZE), pass.pending.slice(BATCH_SIZE)];
  const { threads, problems } = await reader.read(numbers);
  const refOf = (number: number): string => `${kind}:${number}`;
  // Parked before the cursor moves past them, so that a crash in between loses none.
  if (problems.size > 0)
    await recordFailures(
      store,
      [],
      Object.fromEntries(Array.from(problems, ([number, problem]) => [refOf(number), problem])),
    );

  // A pass that an earlier build began knows nothing of what has changed since, so another follows it.
  const isResumed = cursor.isResumed || (done === 0 && cursor.pass !== null);
  const isOver = pass.isListed && pending.length === 0;
  const next: ThreadsCursor = isOver
    ? { place, since: pass.newest, pass: null, isResumed: false }
    : { ...cursor, pass: { ...pass, pending }, isResumed };
  const refs = numbers.filter((number) => !problems.has(number)).map(refOf);
  const { changed, sources } = await storeThreads(
    context,
    refs,
    await cleaned(threads, await filterOf(context, commit)),
    { [key]: next },
  );
  await recordFailures(store, refs, {});

  const reached = done + Math.max(1, numbers.length);
  const total = isOver && !isResumed ? reached : Math.max(reached + Math.max(1, pending.length), pass.total);
  return {
    tally: { [kind === 'pr' ? 'pulls' : 'issues']: changed, sources, failed: problems.size },
    done: reached,
    total,
  };
}

/** Reads the next pull requests or issues that changed. The store keeps the position, as GitHub's pages cannot be counted off. */
export async function ingestThreads(
  context: ProjectContext,
  kind: ThreadKind,
  commit: string | null,
  done: number,
): Promise<Batch> {
  try {
    return await nextBatch(context, kind, commit, done);
  } catch (error) {
    if (error instanceof RateLimited) return { tally: {}, done, total: done + 1, pauseMs: error.pauseMs };
    throw error;
  }
}
