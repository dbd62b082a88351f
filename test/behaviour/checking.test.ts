import { expect, test } from 'vitest';
import { LIMITED, retryProject, UNLIMITED } from '../support/retries.ts';

const GOT_3 = { 'package.json': '{\n  "dependencies": {\n    "got": "^3.0.0"\n  }\n}\n' };

async function findingsOf(brain, ...options) {
  const { code, stdout } = await brain.run('check', '--json', ...options);
  const { findings } = JSON.parse(stdout);
  expect(code).toBe(findings.length > 0 ? 1 : 0);
  return findings;
}

test.each([
  ['--premise', 'dependency got@2', GOT_3, 'no longer needed: package.json has got at ^3.0.0, not 2'],
  [
    '--premise',
    'symbol src/hooks.ts::sendWebhook',
    { 'src/hooks.ts': 'export {};\n' },
    'no longer needed: there is no',
  ],
  [
    '--rule',
    'signature src/hooks.ts::sendWebhook',
    { 'src/hooks.ts': LIMITED.replace('event, attempts', 'event') },
    'violated: src/hooks.ts::sendWebhook has another signature',
  ],
  [
    '--rule',
    'refers src/hooks.ts to TooManyRetries',
    { 'src/hooks.ts': UNLIMITED },
    'violated: src/hooks.ts does not refer to',
  ],
  [
    '--rule',
    'present "gateway.deliver(*)" in src/**/*.ts',
    { 'src/hooks.ts': 'export {};\n' },
    'violated: src/**/*.ts does not have',
  ],
  [
    '--rule',
    'ABSENT console.log in src',
    { 'src/new.ts': 'console.log(1);\n' },
    'violated: src/new.ts has "console.log"',
  ],
])(
  '%s "%s" is checked on reading, by check, in a build and when it is set',
  async (option, condition, breaking, grounds) => {
    const { repo, brain } = await retryProject();
    const { id, status } = await brain.remember('A note', option, condition);
    expect(status).toBe('current');
    repo.write(breaking);
    const stale = { status: 'stale', grounds: expect.stringContaining(grounds), violated: option === '--rule' };
    expect(await brain.json('show', id)).toMatchObject(stale);
    expect(await findingsOf(brain)).toContainEqual(
      expect.objectContaining({ id, kind: option === '--rule' ? 'violated' : 'no-longer-needed' }),
    );
    expect((await brain.run('remember', 'Another', option, condition.replace(/^signature.*/, '$& is f(a)'))).code).toBe(
      2,
    );

    const { project } = await brain.json('status');
    const withoutCheckout = () => brain.at(brain.home).json('show', id, '--project', project.name);
    const sha = repo.commit('Change', {});
    await brain.build();
    expect(await withoutCheckout()).toMatchObject(stale);
    repo.git('revert', '--no-edit', sha);
    await brain.build();
    expect((await withoutCheckout()).status).toBe('current');
  },
);

test('a condition follows its symbol, and one that is no condition is refused with the forms', async () => {
  const { repo, brain } = await retryProject();
  const agent = await brain.mcp();
  const { id } = await agent.call('remember', {
    text: 'Partners call this',
    rules: ['signature src/hooks.ts::sendWebhook'],
  });
  repo.commit('Move', { 'src/hooks.ts': null, 'lib/send.ts': LIMITED.replace('sendWebhook', 'sendHook') });
  await brain.build();
  expect(await brain.json('show', id)).toMatchObject({
    status: 'current',
    anchors: [{ path: 'lib/send.ts', symbol: 'sendHook' }],
  });
  expect(await agent.call('remember', { text: 'Tests pass', rules: ['run npm test'] })).toMatchObject({
    isError: true,
    text: expect.stringContaining('absent TEXT in GLOB'),
  });
});

test('check flags a change that undoes a decision, before and after it is built, and no other', async () => {
  const { repo, brain, id, sha } = await retryProject();
  repo.git('checkout', '-b', 'work');
  repo.commit('Pass the locale', { 'src/hooks.ts': LIMITED.replace('render(event)', 'render(event, locale)') });
  expect(await findingsOf(brain)).toEqual([]);
  repo.git('revert', '--no-edit', '-X', 'theirs', sha);
  const undone = [{ kind: 'undone', id, path: 'src/hooks.ts', sources: [`commit:${sha}`] }];
  expect(await findingsOf(brain)).toMatchObject(undone);
  expect((await brain.run('check', '--format', 'github')).stdout).toMatch(
    /^::error file=src\/hooks\.ts,line=\d,title=Undoes a decision::[^\n]*%0A\[\w+\] Limit webhook[^\n]*\n$/,
  );
  repo.git('checkout', 'main');
  repo.git('merge', 'work');
  await brain.build();
  expect(await findingsOf(brain)).toEqual([]);
  expect(await findingsOf(brain, '--base', sha)).toMatchObject(undone);
});

test('a person lets a change pass by superseding the decision', async () => {
  const { repo, brain, id } = await retryProject();
  repo.write({ 'src/hooks.ts': UNLIMITED });
  expect(await findingsOf(brain)).toMatchObject([{ id }]);
  await brain.json('supersede', id, '--by', (await brain.remember('Retries are unlimited')).id);
  expect(await findingsOf(brain)).toEqual([]);
});

test('check blames a change for its own breaches of a rule, and not for older ones', async () => {
  const { repo, brain } = await retryProject();
  repo.commit('Explain', { 'src/README.md': 'No console.log here.\n' });
  await brain.remember('Use the logger', '--rule', 'absent console.log in *.ts');
  repo.commit('Debug', { 'src/a.ts': 'console.log(1);\n' });
  repo.write({ 'src/a.ts': 'start();\nconsole.log(1);\n' });
  expect(await findingsOf(brain)).toEqual([]);
  repo.write({ 'src/b.ts': 'start();\nconsole.log(2);\n' });
  expect(await findingsOf(brain)).toMatchObject([{ kind: 'violated', path: 'src/b.ts', line: 2 }]);
});

test('check finds what instruction files name and no longer exists', async () => {
  const { repo, brain } = await retryProject();
  const text =
    '\ufeff# Rules\r\n\r\nSend through `sendWebhook()`.\r\nSee `src/hooks.ts`, and build into `out/app.js` as `someExample`.\r\n';
  repo.commit('Guide', { 'AGENTS.md': text });
  expect(await findingsOf(brain)).toEqual([]);
  repo.commit('Move', { 'src/hooks.ts': null, 'lib/send.ts': LIMITED.replace('sendWebhook', 'sendHook') });
  expect(await findingsOf(brain)).toMatchObject([
    { kind: 'dead-reference', path: 'AGENTS.md', line: 3, message: 'sendWebhook no longer exists' },
    { line: 4, message: 'src/hooks.ts no longer exists' },
  ]);
});
