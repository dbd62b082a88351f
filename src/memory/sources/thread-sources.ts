import { unique } from '../collections.ts';
import { findCommitDecision } from '../extraction/commit-decision.ts';
import { isBotNoise, parseCommitMessage, withoutComments } from '../extraction/commit-message.ts';
import { sourceId } from '../ids.ts';
import type { Mention, Source } from '../records.ts';
import { truncate } from '../text.ts';
import { anchorsAt, findingOf, withFinding } from './finding.ts';
import { fixName, partOfThreadName, pullName } from './names.ts';

export type ThreadKind = 'pr' | 'issue';

/** One person's turn in a thread. */
export interface Post {
  part: string;
  body: string;
  date: string;
  /** Null for a deleted account. */
  author: string | null;
  isBot: boolean;
  association: string;
  /** The file that a review comment is on. */
  path: string | null;
}

export interface ProposedChange {
  state: 'OPEN' | 'CLOSED' | 'MERGED';
  mergedAt: string | null;
  editedAt: string | null;
  /** The branch that it aims at, unless that is the default one. */
  sideBranch: string | null;
  commits: string[];
  /** The squashed commit, the merge commit, or the last of the rebased commits. */
  mergeCommit: string | null;
  isRebased: boolean;
  paths: string[];
  closes: number[];
}

/** A pull request or issue with all that was said on it. */
export interface Thread {
  kind: ThreadKind;
  number: number;
  title: string;
  opening: Post;
  comments: Post[];
  change: ProposedChange | null;
}

const INSIDERS = ['OWNER', 'MEMBER', 'COLLABORATOR'];
/** GitHub's own limit on a post. */
const LONGEST_POST = 65_536;
const MOST_ANCHORS = 8;

/** Why what a pull request says is not in force. */
function proposalGrounds({ number, change }: Thread): string | undefined {
  if (change?.state === 'OPEN') return `pull request ${number} is still open`;
  if (change?.state === 'CLOSED') return `pull request ${number} was closed without being merged`;
  return change?.sideBranch ? `pull request ${number} was merged only into ${change.sideBranch}` : undefined;
}

/** Comments in the markup are left out: nobody who read or merged the post saw them. */
function postSource(thread: Thread, post: Post, ref: string, lead: string): Source {
  const proposal = proposalGrounds(thread);
  return {
    id: sourceId(ref),
    ref,
    kind: thread.kind,
    title: thread.title,
    text: truncate(`${lead}\n\n${withoutComments(post.body).trim()}`.trim(), LONGEST_POST),
    date: post.date,
    author: post.author,
    association: post.association,
    paths: post.path ? [post.path] : [],
    codeTerms: [],
    branches: [],
    trusted: INSIDERS.includes(post.association),
    names: [partOfThreadName(`${thread.kind}:${thread.number}`)],
    mentions: [],
    finding: null,
    presence: 'present',
    ...(proposal && { proposal }),
  };
}

function mergeMentions(number: number, { commits, mergeCommit, isRebased, closes }: ProposedChange): Mention[] {
  const refs = (shas: (string | null)[]): string[] => shas.flatMap((sha) => (sha ? [`commit:${sha}`] : []));
  const whole = refs([isRebased ? null : mergeCommit, commits.length === 1 ? (commits[0] ?? null) : null]);
  return [
    // A pull request that became one commit tells of the same change as that commit.
    { relation: 'repeats', targets: [...whole, pullName(number)] },
    { relation: 'merges', targets: refs([...commits, mergeCommit]) },
    { relation: 'closes', targets: closes.map((issue) => `issue:${issue}`) },
  ];
}

function pullRequestSource(opening: Source, number: number, change: ProposedChange): Source {
  const { mergedAt, editedAt, paths } = change;
  const message = parseCommitMessage(opening.text);
  const closes = unique([...change.closes, ...message.closes]);
  // An author can rewrite the description after the merge that vouched for it.
  const isVouchedFor = mergedAt !== null && !change.sideBranch && (editedAt ?? '') <= mergedAt;
  const source: Source = {
    ...opening,
    date: mergedAt ?? opening.date,
    paths,
    trusted: opening.trusted || isVouchedFor,
    names: [...opening.names, ...(mergedAt ? [pullName(number), ...closes.map(fixName)] : [])],
    mentions: mergedAt ? mergeMentions(number, { ...change, closes }) : [],
  };
  const statement = findCommitDecision({ text: source.text, message, paths });
  return withFinding(source, findingOf(statement, source, anchorsAt(paths.slice(0, MOST_ANCHORS))));
}

/** The sources of a thread whose texts have been redacted. Each post is its own, since each has its own author. */
export function threadSources(thread: Thread): Source[] {
  const { kind, number, title, opening, change } = thread;
  const ref = `${kind}:${number}`;
  if (isBotNoise(`${opening.author}${opening.isBot ? '[bot]' : ''}`, '', parseCommitMessage(title))) return [];
  const head = postSource(thread, opening, ref, title);
  const comments = thread.comments
    .filter(({ isBot }) => !isBot)
    .map((post) => postSource(thread, post, `${ref}#${post.part}`, ''));
  return [change ? pullRequestSource(head, number, change) : head, ...comments.filter(({ text }) => text)];
}
