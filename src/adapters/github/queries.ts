import type { ThreadKind } from '../../memory/sources/thread-sources.ts';

export interface Page<Node> {
  nodes: (Node | null)[] | null;
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export interface PostNode {
  id: string;
  url: string;
  body: string;
  createdAt: string;
  author: { __typename: string; login: string } | null;
  authorAssociation: string;
  /** Of a review or its comment. */
  state?: string;
}

export interface ReviewThreadNode {
  id: string;
  path: string;
  comments: Page<PostNode>;
}

interface CommitNode {
  oid: string;
  messageHeadline: string;
}

export interface IssueNode extends PostNode {
  number: number;
  title: string;
  comments: Page<PostNode>;
}

export interface PullRequestNode extends IssueNode {
  state: 'OPEN' | 'CLOSED' | 'MERGED';
  mergedAt: string | null;
  lastEditedAt: string | null;
  baseRefName: string;
  baseRepository: { id: string; defaultBranchRef: { name: string } | null } | null;
  mergeCommit: CommitNode | null;
  files: Pick<Page<{ path: string }>, 'nodes'> | null;
  commits: Page<{ commit: CommitNode }>;
  closingIssuesReferences: Page<{ number: number; repository: { id: string } }> | null;
  reviews: Page<PostNode> | null;
  reviewThreads: Page<ReviewThreadNode>;
}

const PAGE_INFO = 'pageInfo { hasNextPage endCursor }';
const POST = 'id url body createdAt author { __typename login } authorAssociation';
const COMMIT = 'oid messageHeadline';

export const TYPES: Record<ThreadKind, { type: string; one: string; many: string }> = {
  pr: { type: 'PullRequest', one: 'pullRequest', many: 'pullRequests' },
  issue: { type: 'Issue', one: 'issue', many: 'issues' },
};

/** What is read of each node of a list, given the size of a page. */
const SELECTIONS = {
  comments: (): string => POST,
  commits: (): string => `commit { ${COMMIT} }`,
  closingIssuesReferences: (): string => 'number repository { id }',
  reviews: (): string => `${POST} state`,
  reviewThreads: (size: number): string => `id path ${list('comments', size, '', 'state')}`,
};

export type ListName = keyof typeof SELECTIONS;

function list(name: ListName, size: number, after: string = '', more: string = ''): string {
  return `${name}(first: ${size}${after}) { ${PAGE_INFO} nodes { ${SELECTIONS[name](size)} ${more} } }`;
}

function inRepository(variables: string, selection: string): string {
  return `query($owner: String!, $name: String!${variables}) { repository(owner: $owner, name: $name) { ${selection} } }`;
}

/** Pull requests cannot be filtered by date, so both kinds are listed newest first, to stop at the last sync. */
export function listingQuery(kind: ThreadKind, size: number): string {
  const order = 'orderBy: { field: UPDATED_AT, direction: DESC }';
  return inRepository(
    ', $after: String',
    `listing: ${TYPES[kind].many}(first: ${size}, after: $after, ${order}) { totalCount ${PAGE_INFO} nodes { number updatedAt } }`,
  );
}

export function threadsQuery(kind: ThreadKind, numbers: number[], size: number): string {
  const lists: ListName[] =
    kind === 'pr' ? ['comments', 'commits', 'closingIssuesReferences', 'reviews', 'reviewThreads'] : ['comments'];
  const merge = `state mergedAt lastEditedAt baseRefName baseRepository { id defaultBranchRef { name } } mergeCommit { ${COMMIT} } files(first: 100) { nodes { path } }`;
  const fields = [POST, 'number title', kind === 'pr' ? merge : '', ...lists.map((name) => list(name, size))];
  const items = numbers.map((number) => `n${number}: ${TYPES[kind].one}(number: ${number}) { ...Thread }`);
  return `${inRepository('', items.join(' '))} fragment Thread on ${TYPES[kind].type} { ${fields.join(' ')} }`;
}

export function nextPageQuery(type: string, name: ListName, size: number): string {
  return `query($id: ID!, $after: String) { node(id: $id) { ... on ${type} { page: ${list(name, size, ', after: $after', type === 'PullRequestReviewThread' ? 'state' : '')} } } }`;
}

export const PROBE = inRepository('', 'id');
