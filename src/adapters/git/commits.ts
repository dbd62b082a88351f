import type { DiffFilter } from '../../memory/code/port.ts';
import { type Patch, parsePatch } from './patch.ts';
import { missingObjects, shallowBoundary } from './refs.ts';
import type { Repository } from './repository.ts';
import { GitError, isoDate, splitRecords, streamGit } from './run.ts';

export interface Commit extends Patch {
  sha: string;
  parents: string[];
  author: string;
  email: string;
  date: string;
  /** The committer's date. */
  landed: string;
  message: string;
  /** The clone lacks objects that the diff needs. */
  diffIncomplete: boolean;
  /** The whole diff as git printed it, if the filter asks for that. */
  patch: Buffer | null;
}

/** No line of a patch starts with a NUL, and no message holds one. */
const FORMAT = '--format=%n%x00%x01%H%x00%P%x00%an%x00%ae%x00%at%x00%ct%x00%B%x00';
const MARK = Buffer.from('\n\0\x01');
const FIELDS = 7;
const LARGEST_RECORD_BYTES = 16 * 1024 * 1024;

/** Plumbing, which no diff driver or display setting of the repository can alter. */
const DIFF_TREE = [
  'diff-tree',
  '--stdin',
  '--always',
  '--root',
  '-r',
  '--raw',
  '--no-abbrev',
  '--no-ext-diff',
  '--no-textconv',
];
const DETAILS = {
  diffs: [...DIFF_TREE, '--patch', '--unified=0', '--find-renames', '-l400'],
  paths: [...DIFF_TREE, '--no-renames'],
  messages: ['rev-list', '--stdin', '--no-walk=unsorted', '--no-commit-header'],
};

function parseCommit(record: Buffer, filter: DiffFilter, diffIncomplete: boolean): Commit {
  let end = -1;
  for (let field = 0; field < FIELDS && end < record.length; field++) {
    const next = record.indexOf(0, end + 1);
    end = next < 0 ? record.length : next;
  }
  const [sha = '', parents = '', author = '', email = '', date, landed, message = ''] = record
    .toString('utf8', 0, end)
    .split('\0');
  return {
    sha,
    parents: parents.split(' ').filter(Boolean),
    author,
    email,
    date: isoDate(date),
    landed: isoDate(landed),
    message,
    diffIncomplete,
    patch: filter.isWhole ? record.subarray(end + 1) : null,
    ...parsePatch(record.subarray(end + 1), filter),
  };
}

async function read(
  repository: Repository,
  shas: string[],
  filter: DiffFilter,
  detail: keyof typeof DETAILS,
): Promise<Commit[]> {
  if (shas.length === 0) return [];
  // Git takes a file above the threshold for binary, and does not diff it.
  const config = ['core.bigFileThreshold=1m'];
  // Packs store old versions as deltas of newer ones, so newest first is the cheap order.
  const options = { input: `${shas.toReversed().join('\n')}\n`, config };
  const output = streamGit(repository.directory, [...DETAILS[detail], '--encoding=UTF-8', FORMAT], options);
  const commits: Commit[] = [];
  for await (const records of splitRecords(output, MARK, LARGEST_RECORD_BYTES)) {
    for (const record of records) commits.push(parseCommit(record, filter, detail !== 'diffs'));
  }
  return commits;
}

async function unlessGitFails(commits: Promise<Commit[]>): Promise<Commit[] | null> {
  try {
    return await commits;
  } catch (error) {
    if (error instanceof GitError) return null;
    throw error;
  }
}

/** Git stops at the first object that it lacks, so a partial clone is read in steps, each as far as its objects allow. */
async function readPartial(repository: Repository, shas: string[], filter: DiffFilter): Promise<Commit[]> {
  const bare = await read(repository, shas, filter, 'messages');
  const missing = await missingObjects(repository, [...shas, ...bare.flatMap(({ parents }) => parents)]);
  const listed = (await unlessGitFails(read(repository, shas, filter, 'paths'))) ?? bare;
  const whole = listed === bare ? [] : listed.filter(({ blobs }) => !blobs.some((blob) => missing.has(blob)));
  const diffed = await read(
    repository,
    whole.map(({ sha }) => sha),
    filter,
    'diffs',
  );
  const diffs = new Map(diffed.map((commit) => [commit.sha, commit]));
  return listed.map((commit) => diffs.get(commit.sha) ?? commit);
}

/** Never fetches. The oldest commits of a shallow clone have no diff, as git would show their whole tree as new. */
export async function readCommits(repository: Repository, shas: string[], filter: DiffFilter): Promise<Commit[]> {
  const boundary = new Set(await shallowBoundary(repository));
  const inner = shas.filter((sha) => !boundary.has(sha));
  return [
    ...(await read(
      repository,
      shas.filter((sha) => boundary.has(sha)),
      filter,
      'messages',
    )),
    ...((await unlessGitFails(read(repository, inner, filter, 'diffs'))) ??
      (await readPartial(repository, inner, filter))),
  ];
}
