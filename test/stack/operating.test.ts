import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect as connectHttp2, createSecureServer } from 'node:http2';
import { join } from 'node:path';
import { auth, driver } from 'neo4j-driver';
import { expect, onTestFinished, test } from 'vitest';
import { peerDependencies } from '../../package.json';
import { brainAt, createProject } from '../support/cli.ts';
import { serveRepository } from '../support/git-server.ts';
import { startGitHub } from '../support/github.ts';
import { createRepository, scratchFolder } from '../support/repository.ts';
import { PNPM, RETRY } from '../support/samples.ts';
import { ownQueue, program, stack } from './support/stack.ts';

test('an operator registers a private repository by its URL and builds it with no checkout', async () => {
  const repo = createRepository();
  repo.git('switch', '-c', 'develop');
  repo.commit(PNPM);
  const { url, site } = await serveRepository(repo.dir, 'test-token');
  const name = `shop-${Date.now()}`;
  const operator = brainAt(scratchFolder(), undefined, { BRAIN_PROJECT: name });
  expect(await operator.run('build')).toMatchObject({ code: 2, stderr: expect.stringContaining('--url') });
  await operator.json('project', 'register', name, '--url', url);
  // The worker offers its token to the project's GitHub site alone.
  expect(await operator.run('build')).toMatchObject({ code: 1, stderr: expect.stringContaining('could not fetch') });
  await operator.json('config', 'set', 'githubUrl', site);
  expect(await operator.build('--project', url.replace(/\.git$/, ''), '--ref', 'develop')).toMatchObject({
    project: name,
    newDecisions: 1,
  });
  expect(await operator.list()).toMatchObject([{ status: 'current', branch: null }]);
});

test('Temporal behind TLS, a client certificate and an API key needs only settings', async () => {
  const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(scratchFolder(), name));
  const subject = [
    '-subj',
    '/CN=localhost',
    '-addext',
    'subjectAltName=DNS:localhost',
    '-addext',
    'basicConstraints=critical,CA:FALSE',
  ];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...subject], {
    stdio: 'pipe',
  });
  const upstream = connectHttp2(`http://${stack.variables.BRAIN_TEMPORAL_ADDRESS}`);
  const authorizations = new Set();
  const proxy = createSecureServer({
    key: readFileSync(key),
    cert: readFileSync(cert),
    ca: readFileSync(cert),
    requestCert: true,
  });
  proxy.on('stream', (stream, { authorization, ...headers }) => {
    authorizations.add(authorization);
    const forwarded = upstream.request({ ...headers, ':scheme': 'http' });
    let trailers = {};
    forwarded.on('trailers', (received) => (trailers = received));
    forwarded.on('response', (answer) => {
      if (stream.destroyed) return;
      const hasNoBody = 'grpc-status' in answer;
      stream.respond(answer, hasNoBody ? { endStream: true } : { waitForTrailers: true });
      if (!hasNoBody) forwarded.pipe(stream.on('wantTrailers', () => stream.sendTrailers(trailers)));
    });
    stream
      .on('error', () => undefined)
      .on('close', () => forwarded.close())
      .pipe(forwarded.on('error', () => undefined));
  });
  await once(proxy.listen(0, 'localhost'), 'listening');
  onTestFinished(() => void [proxy.close(), upstream.destroy()]);

  const { variables, addWorker } = ownQueue();
  const secure = {
    ...{ BRAIN_TEMPORAL_ADDRESS: `localhost:${proxy.address().port}`, BRAIN_TEMPORAL_API_KEY: 'test-key' },
    ...{ BRAIN_TEMPORAL_TLS_CA: cert, BRAIN_TEMPORAL_TLS_CERT: cert, BRAIN_TEMPORAL_TLS_KEY: key },
  };
  await addWorker(secure);
  const { repo, brain } = createProject();
  repo.commit(PNPM);
  expect(await brain.with({ ...variables, ...secure }).build()).toMatchObject({ newDecisions: 1 });
  expect([...authorizations]).toEqual(['Bearer test-key']);
});

test("the docs' Cypher queries find what they say", async () => {
  const { repo, brain: plain } = createProject();
  const github = await startGitHub();
  const brain = await github.serve(plain);
  github.issue(1, 'Partners complain');
  github.pull(2, 'Fewer retries', {
    state: 'MERGED',
    mergeCommit: repo.commit(RETRY, { 'src/billing.ts': '' }),
    closes: [1],
  });
  repo.git('revert', '--no-edit', repo.commit(PNPM));
  await brain.build();
  const { project } = await brain.json('status');
  const neo4j = driver(stack.variables.BRAIN_NEO4J_URL, auth.basic('neo4j', stack.variables.BRAIN_NEO4J_PASSWORD));
  onTestFinished(() => neo4j.close());
  const answers = [];
  for (const [, query] of readFileSync('docs/graph.md', 'utf8').matchAll(/```cypher\n(.*?)```/gs)) {
    answers.push(JSON.stringify((await neo4j.executeQuery(query, { project: project.id })).records));
  }
  expect(answers).toEqual(
    ['Limit webhook retries', 'Use pnpm', 'Partners complain'].map((text) => expect.stringContaining(text)),
  );
});

test('the compose file is valid, pinned, on loopback and has no default password', () => {
  const config = (env) =>
    spawnSync(program('docker-compose'), ['--env-file', '.env.example', 'config', '--format', 'json'], {
      env: { ...process.env, ...env },
      encoding: 'utf8',
    });
  const secrets = { POSTGRES_PASSWORD: 'a', BRAIN_NEO4J_PASSWORD: 'b', BRAIN_MEILISEARCH_KEY: 'c' };
  for (const name of Object.keys(secrets)) expect(config({ ...secrets, [name]: '' }).stderr).toContain(name);
  for (const [name, { image, ports = [], restart, healthcheck }] of Object.entries(
    JSON.parse(config(secrets).stdout).services,
  )) {
    if (name !== 'worker') expect(image).toMatch(/:v?\d+\.\d+/);
    if (restart === 'unless-stopped') expect(healthcheck.test, name).not.toEqual([]);
    for (const port of ports) expect(port.host_ip).toBe('127.0.0.1');
  }
  for (const [name, version] of Object.entries(peerDependencies))
    expect(readFileSync('Dockerfile', 'utf8')).toContain(`${name}@${version}`);
});

test('the example workflow passes actionlint', () => {
  expect(spawnSync(program('actionlint'), ['examples/github-actions-build.yml'], { encoding: 'utf8' })).toMatchObject({
    status: 0,
    stdout: '',
  });
});
