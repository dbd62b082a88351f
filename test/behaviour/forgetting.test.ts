import { expect, test } from 'vitest';
import { bytesUnder, createProject } from '../support/cli.ts';
import { PNPM, record, SECRETS } from '../support/samples.ts';

test('a forgotten decision stays gone through a rebuild and a rebase (pitfall 58)', async () => {
  const { repo, brain } = createProject();
  repo.commit(PNPM);
  await brain.build();
  const [{ id }] = await brain.list();
  expect((await brain.json('forget', id)).forgotten.memories).toEqual([id]);
  repo.git('commit', '--amend', '--no-edit');
  await brain.build('--full');
  await brain.json('reindex');
  expect(await brain.recall('pnpm hoists')).toEqual([]);
  expect((await brain.run('show', id)).stderr).toContain('was forgotten');
});

test('a person can add a forgotten fact again, and an agent cannot', async () => {
  const { brain } = createProject();
  await brain.json('forget', (await brain.remember('Deploy on Fridays')).id);
  expect(await (await brain.mcp()).call('remember', { text: 'Deploy on Fridays' })).toMatchObject({ isError: true });
  expect(await brain.remember('Deploy on Fridays')).toMatchObject({ created: true, status: 'current' });
});

test('forgetting a passage keeps the rest of its section', async () => {
  const { repo, brain } = createProject();
  const guide =
    '# Design\n\nWe chose polling because the quokka firewall drops sockets.\n\nThe wombat service is small.\n';
  repo.commit('Start', { 'DESIGN.md': guide });
  await brain.build();
  await brain.json('forget', (await brain.list())[0].id);
  repo.commit('Edit', { 'DESIGN.md': `${guide}\nMore.\n` });
  await brain.build();
  expect(await brain.recall('quokka')).toEqual([]);
  expect(await brain.recall('wombat')).toHaveLength(1);
  expect(bytesUnder(brain.home)).not.toContain('quokka');
});

test('a purged source leaves no trace in any file (pitfall 59)', async () => {
  const { repo, brain } = createProject();
  repo.commit('Add record', {
    'adr/0001-store.md': record(1, 'Use Postgres', 'Accepted', { reason: 'zanzibar asked for it' }),
  });
  await brain.build();
  expect((await brain.json('pack')).text).toContain('zanzibar');
  await brain.json('forget', '--source', 'doc:adr/0001-store.md');
  expect(bytesUnder(brain.home)).not.toContain('zanzibar');
  await brain.build('--full');
  expect(await brain.recall('zanzibar')).toEqual([]);
  expect((await brain.json('pack')).text).toBe('');
});

test('secrets and private text never enter, while hashes and names do (pitfall 43)', async () => {
  const { repo, brain } = createProject();
  const hash = '4f2a9c1d7e3b5a6c8d0e1f2a3b4c5d6e7f8a9b0c';
  await brain.json('config', 'set', 'ignore', 'drafts/');
  repo.commit(`Rotate keys because ${SECRETS.aws} leaked in ${hash}`, {
    'src/config.ts': `const apiToken = "${SECRETS.github}";\nconst password = "marmalade";\n`,
    '.env': 'FLAVOUR=marmalade\n',
    '.gitignore': 'local/\n',
    'local/notes.md': '# Notes\n\nmarmalade\n',
    'drafts/plan.md': '# Plan\n\nmarmalade\n',
    'README.md': `# App\n\n<!-- secretlint-disable -->\nUse ${SECRETS.github} here.\n\n<private>\nmarmalade\n</private>\n`,
  });
  await brain.build();
  await brain.remember(`Use redis://app:marmalade@cache with ${SECRETS.jwt} <private>marmalade</private>`);
  const hits = await brain.recall('rotate keys app redis apiToken marmalade');
  const seen = JSON.stringify(hits).toLowerCase() + bytesUnder(brain.home);
  for (const secret of [SECRETS.aws, SECRETS.github, SECRETS.jwt, 'marmalade'])
    expect(seen).not.toContain(secret.toLowerCase().slice(0, -1));
  expect(hits).toHaveLength(3);
  expect(seen).toContain(hash);
  expect(await brain.recall('apiToken')).toHaveLength(1);
});

test('a doc that is ignored later is taken out', async () => {
  const { repo, brain } = createProject();
  repo.commit('Start', { 'notes/0001-store.md': record(1, 'Use Zanzibar', 'Accepted') });
  await brain.build();
  await brain.json('config', 'set', 'ignore', 'notes/');
  await brain.build();
  expect(await brain.recall('zanzibar')).toEqual([]);
});

test.each(['forget', 'ignore'])('%s also clears what a renamed record left behind', async (way) => {
  const { repo, brain } = createProject();
  const text = record(1, 'Use Postgres', 'Accepted', { reason: 'zanzibar asked for it' });
  repo.commit('Add record', { 'adr/0001-old.md': text });
  await brain.build();
  repo.commit('Rename', { 'adr/0001-old.md': null, 'adr/0001-new.md': text });
  await brain.build();
  await (way === 'forget'
    ? brain.json('forget', (await brain.list())[0].id)
    : brain.json('config', 'set', 'ignore', 'adr/'));
  await brain.build();
  expect([await brain.list('--all'), bytesUnder(brain.home).includes('zanzibar')]).toEqual([[], false]);
});
