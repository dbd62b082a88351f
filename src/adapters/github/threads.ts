import type { Post, Thread, ThreadKind } from '../../memory/sources/thread-sources.ts';
import type { GitHubRepository } from './access.ts';
import { type Ask, Incomplete } from './client.ts';
import {
  type IssueNode,
  type ListName,
  listingQuery,
  nextPageQuery,
  type Page,
  type PostNode,
  PROBE,
  type PullRequestNode,
  TYPES,
  threadsQuery,
} from './queries.ts';

/** Page sizes, tried in turn while GitHub times out or loses data. */
const LISTING_SIZES = [100, 25, 5];
const FIRST_PAGE_SIZES = [20, 5, 1];
const LATER_PAGE_SIZES = [50, 10, 1];

export interface Listing {
  items: { number: number; updatedAt: string }[];
  /** Null on the last page. */
  next: string | null;
  total: number;
}

export interface ReadThreads {
  threads: Thread[];
  /** Why each of the others could not be read. One that is in neither was deleted. */
  problems: Map<number, string>;
}

async function shrinking<Result>(
  [size = 1, ...smaller]: number[],
  attempt: (size: number) => Promise<Result>,
): Promise<Result> {
  try {
    return await attempt(size);
  } catch (error) {
    if (error instanceof Incomplete && smaller.length > 0) return shrinking(smaller, attempt);
    throw error;
  }
}

function nodesOf<Node>(page: Pick<Page<Node>, 'nodes'> | null | undefined): Node[] {
  return page?.nodes?.filter((node) => node !== null) ?? [];
}

function postOf({ id, url, body, createdAt, author, authorAssociation }: PostNode, path: string | null = null): Post {
  // The fragment of a comment's address is a name that people can follow on GitHub.
  const part = url.split('#')[1] ?? id.replace(/[#/]/g, '_');
  return {
    part,
    body,
    date: createdAt,
    author: author?.login ?? null,
    isBot: author?.__typename === 'Bot',
    association: authorAssociation,
    path,
  };
}

/** Reads the pull requests or the issues of one repository. */
export class ThreadReader {
  readonly #ask: Ask;
  readonly #kind: ThreadKind;
  readonly #place: { owner: string; name: string };

  constructor(ask: Ask, { owner, name }: GitHubRepository, kind: ThreadKind) {
    this.#ask = ask;
    this.#kind = kind;
    this.#place = { owner, name };
  }

  async list(after: string | null): Promise<Listing> {
    type Answer = { repository: { listing: Page<Listing['items'][number]> & { totalCount: number } } };
    const { listing } = (
      await shrinking(LISTING_SIZES, (size) =>
        this.#ask<Answer>(listingQuery(this.#kind, size), { ...this.#place, after }),
      )
    ).repository;
    return {
      items: nodesOf(listing),
      next: listing.pageInfo.hasNextPage ? listing.pageInfo.endCursor : null,
      total: listing.totalCount,
    };
  }

  /** Splits the request until what fails stands alone. An item is only given up on while GitHub answers otherwise. */
  async read(numbers: number[]): Promise<ReadThreads> {
    const [first] = numbers;
    if (first === undefined) return { threads: [], problems: new Map() };
    try {
      const sizes = numbers.length > 1 ? FIRST_PAGE_SIZES.slice(0, 1) : FIRST_PAGE_SIZES;
      return { threads: await shrinking(sizes, (size) => this.#readWhole(numbers, size)), problems: new Map() };
    } catch (error) {
      if (!(error instanceof Incomplete)) throw error;
      if (numbers.length === 1) {
        await this.#ask(PROBE, this.#place);
        return { threads: [], problems: new Map([[first, error.message]]) };
      }
    }
    const half = Math.ceil(numbers.length / 2);
    const [a, b] = [await this.read(numbers.slice(0, half)), await this.read(numbers.slice(half))];
    return { threads: [...a.threads, ...b.threads], problems: new Map([...a.problems, ...b.problems]) };
  }

  async #readWhole(numbers: number[], size: number): Promise<Thread[]> {
    const query = threadsQuery(this.#kind, numbers, size);
    const { repository } = await this.#ask<{ repository: Record<string, IssueNode | null> }>(query, this.#place);
    const threads: Thread[] = [];
    for (const node of Object.values(repository)) {
      if (node)
        threads.push(await (this.#kind === 'pr' ? this.#pullRequest(node as PullRequestNode) : this.#issue(node)));
    }
    return threads;
  }

  async #all<Node>(
    id: string,
    name: ListName,
    first: Page<Node> | null,
    type: string = TYPES[this.#kind].type,
  ): Promise<Node[]> {
    const nodes = nodesOf(first);
    for (let page = first; page?.pageInfo.hasNextPage; ) {
      const variables = { id, after: page.pageInfo.endCursor };
      const { node } = await shrinking(LATER_PAGE_SIZES, (size) =>
        this.#ask<{ node: { page: Page<Node> } | null }>(nextPageQuery(type, name, size), variables),
      );
      page = node?.page ?? null;
      nodes.push(...nodesOf(page));
    }
    return nodes;
  }

  async #issue(node: IssueNode): Promise<Thread> {
    const comments = (await this.#all(node.id, 'comments', node.comments)).map((comment) => postOf(comment));
    return { kind: this.#kind, number: node.number, title: node.title, opening: postOf(node), comments, change: null };
  }

  async #pullRequest(node: PullRequestNode): Promise<Thread> {
    const { id, mergeCommit, baseRepository } = node;
    const thread = await this.#issue(node);
    // A pending review is a draft that only the token's owner can see.
    const reviews = (await this.#all(id, 'reviews', node.reviews)).filter(({ state }) => state !== 'PENDING');
    thread.comments.push(...reviews.map((review) => postOf(review)));
    for (const { id: threadId, path, comments } of await this.#all(id, 'reviewThreads', node.reviewThreads)) {
      const posts = await this.#all(threadId, 'comments', comments, 'PullRequestReviewThread');
      thread.comments.push(...posts.filter(({ state }) => state !== 'PENDING').map((post) => postOf(post, path)));
    }
    const commits = (await this.#all(id, 'commits', node.commits)).map(({ commit }) => commit);
    const closed = await this.#all(id, 'closingIssuesReferences', node.closingIssuesReferences);
    const isRebased = commits.length > 1 && mergeCommit?.messageHeadline === commits.at(-1)?.messageHeadline;
    return {
      ...thread,
      change: {
        state: node.state,
        mergedAt: node.mergedAt,
        editedAt: node.lastEditedAt,
        sideBranch: node.baseRefName === baseRepository?.defaultBranchRef?.name ? null : node.baseRefName,
        commits: commits.map(({ oid }) => oid),
        mergeCommit: mergeCommit?.oid ?? null,
        isRebased,
        paths: nodesOf(node.files).map(({ path }) => path),
        closes: closed.filter(({ repository }) => repository.id === baseRepository?.id).map(({ number }) => number),
      },
    };
  }
}
