import { CommitCode } from '../adapters/git/commit-code.ts';
import { type Commit, readCommits } from '../adapters/git/commits.ts';
import { fileHistory, listFiles } from '../adapters/git/files.ts';
import { loadPathFilter } from '../adapters/git/path-filter.ts';
import { listCommits } from '../adapters/git/refs.ts';
import type { View } from '../memory/build.ts';
import type { Code } from '../memory/code/port.ts';
import { readVocabulary } from '../memory/code/vocabulary.ts';
import { isDocPath, isRecordPath } from '../memory/documents/doc-paths.ts';
import { shortHash } from '../memory/ids.ts';
import { createPathFilter, type PathFilter } from '../memory/paths/path-filter.ts';
import type { ProjectContext } from './context.ts';

type Files = Awaited<ReturnType<typeof listFiles>>;
type Histories = Awaited<ReturnType<typeof fileHistory>>;

/** What every batch of a view asks of git. The answers are fixed by the view, so each is fetched once. */
export interface ViewReader {
  commits(): Promise<string[]>;
  /** Git starts on `upcoming` at once, and works on them while the caller stores these. */
  readCommits(shas: string[], upcoming: string[]): Promise<Commit[]>;
  filter(): Promise<PathFilter>;
  code: Code;
  /** The docs that may be read. For a branch, only those that it adds or changes. */
  docs(): Promise<Files>;
  /** Every path of the tree, and every word of its paths and its code. */
  vocabulary(): Promise<Set<string>>;
  /** `paths` must hold every path that a later call asks about. */
  histories(paths: string[]): Promise<Histories>;
}

/** Keeps a success, and tries again after a failure. */
function once<Parameters extends unknown[], Value>(load: (...parameters: Parameters) => Promise<Value>): typeof load {
  let pending: Promise<Value> | null = null;
  return (...parameters) => {
    pending ??= load(...parameters).catch((error) => {
      pending = null;
      throw error;
    });
    return pending;
  };
}

function createReader({ repository, settings }: ProjectContext, view: View): ViewReader {
  const files = once(() => listFiles(repository, view.commit));
  const filter = once(async () => loadPathFilter(repository, view.commit, await files(), settings.ignore));
  const read = async (shas: string[]): Promise<Commit[]> => {
    const verdictOn = await filter();
    const lists = (path: string): boolean => verdictOn(path) === 'read';
    // A doc is read whole instead: a few changed lines do not show that they are private or were forgotten.
    return readCommits(repository, shas, { lists, reads: (path) => lists(path) && !isDocPath(path) });
  };
  const code = new CommitCode(repository, view.commit, files);
  let ahead: { shas: string; commits: Promise<Commit[] | null> } | null = null;
  return {
    async readCommits(shas, upcoming) {
      const wanted = ahead?.shas === shas.join() ? ahead.commits.then((commits) => commits ?? read(shas)) : read(shas);
      ahead = upcoming.length > 0 ? { shas: upcoming.join(), commits: read(upcoming).catch(() => null) } : null;
      return wanted;
    },
    commits: once(() => listCommits(repository, [view.commit], view.base ? [...view.since, view.base] : view.since)),
    filter,
    docs: once(async () => {
      const inherited = new Map(
        (view.base ? await listFiles(repository, view.base) : []).map((file) => [file.path, file.blob]),
      );
      const verdictOn = await filter();
      return (await files()).filter(
        ({ path, blob }) => isDocPath(path) && inherited.get(path) !== blob && verdictOn(path) === 'read',
      );
    }),
    code,
    vocabulary: once(async () => {
      const verdictOn = await filter();
      return readVocabulary(
        code,
        (await code.paths()).filter((path) => verdictOn(path) === 'read'),
      );
    }),
    histories: once((paths: string[]) => fileHistory(repository, view.commit, paths, paths.filter(isRecordPath))),
  };
}

const MOST_READERS = 16;
const readers = new Map<string, ViewReader>();

export function readerOf(context: ProjectContext, view: View): ViewReader {
  const key = shortHash(context.repository.gitDir, JSON.stringify(view), ...context.settings.ignore);
  const reader = readers.get(key) ?? createReader(context, view);
  readers.set(key, reader);
  for (const oldest of [...readers.keys()].slice(0, -MOST_READERS)) readers.delete(oldest);
  return reader;
}

/** For what is asked of one commit's tree, and not of a history. */
export function readerAt(context: ProjectContext, commit: string): ViewReader {
  return readerOf(context, {
    project: context.project.id,
    branch: null,
    commit,
    base: null,
    since: [],
    reread: false,
    sweep: false,
  });
}

/** The filter of a commit, or in a repository with none the filter that the settings give. */
export async function filterOf(context: ProjectContext, commit: string | null): Promise<PathFilter> {
  return commit ? readerAt(context, commit).filter() : createPathFilter([], context.settings.ignore);
}
