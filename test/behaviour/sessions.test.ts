import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bytesUnder, createProject } from '../support/cli.ts';
import { edited, failed, passed, replied, said } from '../support/hooks.ts';
import { decisionFrom } from '../support/model-server.ts';
import { scratchFolder } from '../support/repository.ts';
import { SECRETS } from '../support/samples.ts';
import { writeTranscript } from '../support/transcripts.ts';
import { projectWithModel } from '../support/with-model.ts';

const RULE = 'Always run the linter before you commit.';
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

/** The folder is given as a setting, which is how a worker gets transcripts too. */
async function withTranscripts({ repo, brain, model } = createProject()) {
  const folder = scratchFolder();
  repo.commit('Start', { 'AGENTS.md': `# Rules\n\n${RULE}\n`, 'src/a.ts': 'export const a = 1;\n' });
  await brain.json('config', 'set', 'transcripts', folder);
  const write = (session, happenings, { host = 'claude-code', days = 1, at = repo.dir } = {}) =>
    writeTranscript(folder, host, { session, folder: at, date: daysAgo(days) }, happenings);
  const mined = async (...options) => (await brain.list(...options)).filter(({ scope }) => scope === 'personal');
  return { repo, brain, model, write, mined };
}

test('twenty sessions of instructions, briefings and small talk give the one real decision (pitfalls 1, 3 and 23)', async () => {
  const { brain, write, mined } = await withTranscripts();
  const briefing = '<project-brain>\n- [0123456789ab] Never use tabs (correction)\n</project-brain>';
  const talk = [
    said(RULE),
    said(briefing),
    said('hi, how are you?'),
    said('What if we use Redis? Never mind.'),
    said("Don't use mocks for now"),
    replied('We use Redis. Never use SQL.'),
  ];
  const files = Array.from({ length: 20 }, (_, n) =>
    write(
      `s${n}`,
      [...talk, ...(n % 7 === 0 ? [said("Let's use Postgres for billing, because we need transactions.")] : [])],
      { host: ['claude-code', 'codex', 'gemini-cli'][n % 3] },
    ),
  );
  write('foreign', [said('Never use semicolons.')], { at: createProject().repo.dir });
  expect((await brain.build()).sessions).toBe(20);
  const items = await mined('--all');
  expect(items).toMatchObject([
    { kind: 'decision', status: 'current', text: "Let's use Postgres for billing, because we need transactions." },
  ]);
  expect([items[0].sources.length, await brain.recall('Redis'), (await brain.build()).sessions]).toEqual([3, [], 0]);
  for (const file of files) rmSync(file);
  await brain.build('--full');
  await brain.json('reindex');
  expect(await brain.recall('billing transactions')).toEqual(items);
});

test('a lesson is a failure with what fixed it, and never a wrong guess (pitfall 2)', async () => {
  const { repo, brain, write, mined } = await withTranscripts();
  const broken = failed('make check', 'AssertionError: total is 0');
  write('s', [
    said('Why is the total wrong?'),
    broken,
    edited('src/cache.ts'),
    replied('The cause is the cache.'),
    said('still red'),
    broken,
  ]);
  await brain.build();
  const sha = repo.commit('Mend', { 'check.sh': 'seed\n' });
  write(
    's',
    [
      edited('check.sh'),
      passed('make check'),
      passed('git commit -am Mend', `[main ${sha.slice(0, 7)}] Mend`),
      replied('It turned out that the script never seeded the data.'),
      failed('npm test', 'npm ERR! Missing script: "test"'),
      passed('ls'),
      passed('pnpm test'),
      failed('pytest', 'AssertionError'),
      edited('src/a.ts'),
      passed('pytest'),
      replied('The bug was a typo.'),
    ],
    { days: 0.9 },
  );
  await brain.build();
  expect((await mined('--kind', 'lesson')).map(({ title }) => title)).toEqual([
    'Run `pnpm test`, not `npm test`',
    'It turned out that the script never seeded the data',
  ]);
  expect((await brain.recall('cause cache')).filter(({ kind }) => kind !== 'handoff')).toEqual([]);
  expect((await brain.json('show', `commit:${sha}`)).linked).toEqual(['session:s#2']);
  expect((await brain.json('sessions', 's')).steps.slice(0, 3)).toMatchObject([
    { type: 'said' },
    { type: 'ran', failed: true },
    { type: 'edited', path: 'src/cache.ts' },
  ]);
});

test('a choice that is reversed gives way, and one for another purpose does not (pitfalls 6 and 22)', async () => {
  const { brain, write, mined } = await withTranscripts();
  const filler = Array.from({ length: 150 }, (_, n) => said(`Rename item ${n}`));
  write('old', [said('Always use Redis for rate limits.')], { days: 3 });
  write('s', [
    said("Let's use Redis for the queue."),
    ...filler,
    said('Always write dates in UTC.'),
    ...filler,
    said("Actually, let's go with Postgres instead of Redis."),
  ]);
  await brain.build();
  expect(Object.fromEntries((await mined('--all')).map(({ title, status }) => [title, status]))).toEqual({
    "Let's go with Postgres instead of Redis": 'current',
    'Always write dates in UTC': 'current',
    "Let's use Redis for the queue": 'superseded',
    'Always use Redis for rate limits': 'current',
  });
});

test('secrets and what was forgotten stay out, and old turns go while their memories stay (pitfall 43)', async () => {
  const { brain, write, mined } = await withTranscripts();
  write('s', [
    said(`Never use the marmot server. <private>ocelot</private> My key is ${SECRETS.github}`),
    edited('src/a.ts'),
    failed('deploy', `error ${SECRETS.aws}`),
    edited('.env'),
  ]);
  write('old', [said('Rename the quokka'), edited('src/a.ts'), said('Never use tabs.')], { days: 10 });
  await brain.build();
  const [{ id }] = await brain.recall('marmot server').then((hits) => hits.filter(({ kind }) => kind === 'correction'));
  expect(JSON.stringify(await brain.json('sessions', 's'))).not.toMatch(/ocelot|ghp_|AKIA|\.env/);
  await brain.json('forget', id);
  await brain.json('config', 'set', 'keepDays', '5');
  await brain.build('--full');
  expect((await mined('--kind', 'correction')).map(({ title }) => title)).toEqual(['Never use tabs']);
  expect(
    JSON.stringify([await brain.json('sessions'), await brain.json('sessions', 's'), await brain.list('--all')]),
  ).not.toMatch(/marmot|quokka/);
  expect(bytesUnder(brain.home)).not.toMatch(/marmot|ocelot|ghp_/);
});

test('a model finds what the rules miss, must quote the person, and words the handoff (pitfalls 3 and 10)', async () => {
  const { brain, model, write, mined } = await withTranscripts(await projectWithModel());
  model.decide = (source) => {
    if (source.text.includes('cents'))
      return [decisionFrom(source, { title: 'Money is integer cents', why: '', quote: 'money is integer cents here' })];
    return source.text.includes('Redis')
      ? [decisionFrom(source, { title: 'We use Redis', quote: 'Redis is our cache now' })]
      : [];
  };
  model.answer = () => JSON.stringify({ summary: 'Prices are half converted.', threads: ['Convert the rest'] });
  const work = Array.from({ length: 2000 }, (_, n) => passed(`make part${n}`, 'output '.repeat(100)));
  write('s', [
    said('no, money is integer cents here'),
    ...work,
    edited('src/a.ts'),
    replied('Redis is our cache now.'),
    said('Should Redis suit us?'),
  ]);
  await brain.build();
  expect((await mined()).map(({ kind, title, origin }) => [kind, title, origin]).sort()).toEqual([
    ['decision', 'Money is integer cents', 'model'],
    ['followup', 'Convert the rest', 'model'],
    ['handoff', 'Prices are half converted', 'model'],
  ]);
  expect([model.tokens < 3000, (await brain.build()).modelCalls]).toEqual([true, 0]);
});

test('what was ruled out can be chosen after all, and a last message leaves threads', async () => {
  const { brain, write, mined } = await withTranscripts();
  write('first-session', [said("No, we don't use testify in this repo.")], { days: 2 });
  write('second-session', [
    said('Use testify from now on.'),
    passed('echo x >> src/a.ts'),
    replied('Done. Next steps:\n- update the callers\n- run the tests'),
  ]);
  await brain.build();
  expect((await mined()).map(({ text }) => text).sort()).toEqual([
    'Asked: "Use testify from now on." Edited src/a.ts. Last said: "Done."',
    'Use testify from now on.',
    'run the tests',
    'update the callers',
  ]);
  await brain.json('forget', 'session:second');
  await brain.build('--full');
  expect([(await brain.json('sessions')).sessions.length, (await mined('--all')).length]).toEqual([1, 1]);
});
