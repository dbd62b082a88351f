import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { schema as published } from '@octokit/graphql-schema';
import { buildClientSchema, GraphQLError, graphql, parse, valueFromASTUntyped } from 'graphql';
import { onTestFinished } from 'vitest';

const schema = buildClientSchema(published.json);
const MOST_NODES = 500_000;

function failure(type, message) {
  return new GraphQLError(message, { extensions: { type } });
}

/** As on GitHub, a cursor names an item and not a position, so it holds while others move. */
function connection(items, keyOf = (_, index) => String(index).padStart(9, '0')) {
  return ({ first, after }) => {
    if (!(first >= 1 && first <= 100)) throw failure('EXCESSIVE_PAGINATION', 'first must be from 1 to 100');
    const rest = items
      .map((node, index) => ({ node, cursor: keyOf(node, index) }))
      .filter(({ cursor }) => !after || cursor > after);
    const page = rest.slice(0, first);
    return {
      totalCount: items.length,
      nodes: page.map(({ node }) => node),
      pageInfo: { hasNextPage: rest.length > first, endCursor: page.at(-1)?.cursor },
    };
  };
}

/** The most nodes that a query could return, which GitHub limits before it runs it. */
function possibleNodes(query) {
  const { definitions } = parse(query);
  const count = ({ selectionSet }) =>
    (selectionSet?.selections ?? []).reduce((sum, field) => {
      if (field.kind === 'FragmentSpread')
        return sum + count(definitions.find(({ name }) => name?.value === field.name.value));
      const first = field.arguments?.find(({ name }) => name.value === 'first');
      return sum + (first ? valueFromASTUntyped(first.value) * (1 + count(field)) : count(field));
    }, 0);
  return count(definitions[0]);
}

/** A local GitHub that executes the published schema for the repository acme/shop. */
export async function startGitHub() {
  const threads = new Map();
  let [clock, postIds] = [0, 0];
  const now = () => new Date(Date.UTC(2024, 5, 1) + ++clock * 1000).toISOString().replace('.000', '');
  const repository = { id: 'R', defaultBranchRef: { name: 'main' } };

  const post = (given, kind = 'issuecomment') => {
    if (given === null) return null;
    given.serial ??= ++postIds;
    const { body = '', author = 'ada', association = 'MEMBER', isBot = false, state = 'COMMENTED', serial } = given;
    const actor = author && { __typename: isBot ? 'Bot' : 'User', login: author };
    return {
      id: `P${serial}`,
      url: `https://example.invalid/1#${kind}-${serial}`,
      body,
      createdAt: '2024-06-01T00:00:00Z',
      author: actor,
      authorAssociation: association,
      state: kind === 'discussion' ? (given.state ?? 'SUBMITTED') : state,
    };
  };
  const reviewThreads = ({ number, threads: list = [] }) =>
    list.map(({ path, comments }, index) => ({
      __typename: 'PullRequestReviewThread',
      id: `T${number}.${index}`,
      path,
      comments: connection(comments.map((each) => post(each, 'discussion'))),
    }));
  const nodeOf = (thread) => {
    const {
      type,
      number,
      title,
      state = 'OPEN',
      comments = [],
      reviews = [],
      commits = [],
      files = [],
      closes = [],
    } = thread;
    const commitOf = (oid) => ({ oid, messageHeadline: oid });
    return {
      ...post(thread),
      __typename: type,
      ...{
        id: `N${number}`,
        number,
        title,
        state,
        updatedAt: thread.updatedAt,
        baseRefName: thread.base ?? 'main',
        baseRepository: repository,
      },
      mergedAt: state === 'MERGED' ? '2024-06-02T00:00:00Z' : null,
      lastEditedAt: thread.editedAt,
      mergeCommit: thread.mergeCommit && commitOf(thread.mergeCommit),
      comments: (page) => {
        if (thread.isBroken) throw failure('SERVICE_UNAVAILABLE', 'Something went wrong');
        return connection(comments.map((each) => post(each)))(page);
      },
      reviews: connection(reviews.map((each) => post(each, 'pullrequestreview'))),
      reviewThreads: connection(reviewThreads(thread)),
      commits: connection(commits.map((oid) => ({ commit: commitOf(oid) }))),
      files: connection(files.map((path) => ({ path }))),
      closingIssuesReferences: connection(closes.map((issue) => ({ number: issue, repository }))),
    };
  };
  const newestFirst = (type) => (page) => {
    const keyOf = ({ updatedAt }) => String(9e12 - Date.parse(updatedAt));
    const listed = [...threads.values()].filter((each) => each.type === type).sort((a, b) => keyOf(a) - keyOf(b));
    return connection(listed, keyOf)(page);
  };
  const one = ({ number }) => {
    if (!threads.has(number)) throw failure('NOT_FOUND', `Could not resolve ${number}`);
    return nodeOf(threads.get(number));
  };
  const rootValue = {
    repository({ owner, name }) {
      if (`${owner}/${name}` !== 'acme/shop') throw failure('NOT_FOUND', 'Could not resolve to a Repository.');
      return {
        ...repository,
        pullRequests: newestFirst('PullRequest'),
        issues: newestFirst('Issue'),
        pullRequest: one,
        issue: one,
      };
    },
    node({ id }) {
      const [number, index] = id.slice(1).split('.').map(Number);
      return id.startsWith('N') ? nodeOf(threads.get(number)) : reviewThreads(threads.get(number))[index];
    },
  };

  const put =
    (type) =>
    (number, title, more = {}) =>
      threads.set(number, { type, number, title, updatedAt: now(), ...more }).get(number);
  const github = {
    pull: put('PullRequest'),
    issue: put('Issue'),
    update: (number, changes) => Object.assign(threads.get(number), changes, { updatedAt: now() }),
    queries: [],
    /** May wait, and may give `{ status, headers, body }` to answer with instead. */
    intercept: async () => undefined,
  };

  const answer = async (request) => {
    if (request.url !== '/api/graphql') return { status: 404, body: { message: 'Not Found' } };
    if (request.headers.authorization !== 'bearer test-token')
      return { status: 401, body: { message: 'Bad credentials' } };
    const { query, variables } = await json(request);
    github.queries.push(query);
    const intercepted = await github.intercept(query);
    if (intercepted) return intercepted;
    if (possibleNodes(query) > MOST_NODES)
      return { body: { errors: [{ type: 'MAX_NODE_LIMIT_EXCEEDED', message: 'Too many nodes' }] } };
    const { data, errors } = await graphql({ schema, source: query, rootValue, variableValues: variables });
    return {
      body: {
        data,
        errors: errors?.map(({ message, path, extensions }) => ({ message, path, type: extensions.type })),
      },
    };
  };
  const server = createServer(async (request, response) => {
    const { status = 200, headers, body = {} } = await answer(request);
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  /** Turns GitHub on for a project, and gives a CLI that has the token. */
  github.serve = async (brain) => {
    const settings = {
      github: 'on',
      githubUrl: `http://127.0.0.1:${server.address().port}`,
      githubRepository: 'acme/shop',
    };
    for (const [name, value] of Object.entries(settings)) await brain.json('config', 'set', name, value);
    return brain.with({ GITHUB_TOKEN: 'test-token' });
  };

  /** Holds every request until `release` is called. `reached` resolves at the first. */
  github.hold = () => {
    let [arrive, release] = [null, null];
    const [reached, released] = [
      new Promise((resolve) => (arrive = resolve)),
      new Promise((resolve) => (release = resolve)),
    ];
    github.intercept = () => {
      arrive();
      return released;
    };
    return { reached, release };
  };
  return github;
}
