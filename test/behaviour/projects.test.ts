import { randomUUID } from 'node:crypto';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bytesUnder, createProject } from '../support/cli.ts';
import { createRepository, scratchFolder } from '../support/repository.ts';
import { PNPM } from '../support/samples.ts';

test('a worktree, a subfolder, a clone and a moved checkout share a project (pitfall 34)', async () => {
  const { repo, brain } = createProject('api');
  repo.commit('Start');
  const { id } = await brain.remember('Staging is shared');
  const elsewhere = scratchFolder();
  repo.git('worktree', 'add', join(elsewhere, 'tree'));
  repo.git('clone', '.', join(elsewhere, 'clone'));
  for (const dir of [join(repo.dir, 'src'), join(elsewhere, 'tree'), join(elsewhere, 'clone')]) {
    expect(await brain.at(dir).list(), dir).toMatchObject([{ id }]);
  }
  renameSync(repo.dir, join(elsewhere, 'moved'));
  expect(await brain.at(join(elsewhere, 'moved')).list()).toMatchObject([{ id }]);
});

test('SSH and HTTPS clones share a project, also when the remote comes later, and no token is kept', async () => {
  const { repo, brain } = createProject();
  const name = `acme/${randomUUID()}`;
  const { id } = await brain.remember('Staging is shared');
  repo.git('remote', 'add', 'origin', `https://ada:marmalade@git.example.invalid/${name.toUpperCase()}.git`);
  await brain.json('status');
  const other = createRepository();
  other.git('remote', 'add', 'origin', `git@git.example.invalid:${name}`);
  expect(await brain.at(other.dir).list()).toMatchObject([{ id }]);
  expect(bytesUnder(brain.home) + JSON.stringify(await brain.json('project'))).not.toContain('marmalade');
});

test('a namesake sees nothing of another project on any read path (pitfalls 34 and 36)', async () => {
  const { repo, brain: theirs } = createProject('api');
  repo.commit(PNPM);
  await theirs.build();
  const { id } = await theirs.remember('zanzibar marker', '--at', 'src');
  const namesake = createRepository('api');
  namesake.commit('Start');
  const ours = theirs.at(namesake.dir);
  await ours.build();
  const reads = [
    ['recall'],
    ['recall', 'zanzibar pnpm'],
    ['recall', '--at', 'src'],
    ['context', 'zanzibar'],
    ['list', '--all'],
    ['pack'],
    ['show', id],
    ['status'],
  ];
  for (const args of reads) expect((await ours.run(...args)).stdout, args.join(' ')).not.toMatch(/zanzibar|pnpm/);
  expect(await ours.at(scratchFolder()).run('recall', 'zanzibar')).toMatchObject({ code: 2, stdout: '' });
});

test('a project can be named, used from anywhere and linked', async () => {
  const { brain } = createProject();
  const name = `shop-${randomUUID()}`;
  await brain.json('project', 'register', name);
  const { id } = await brain.remember('Staging is shared');
  expect(await brain.at(scratchFolder()).list('--project', name)).toMatchObject([{ id }]);
  const fork = brain.at(createRepository().dir);
  expect(await fork.run('project', 'register', name)).toMatchObject({ code: 3 });
  await fork.json('project', 'link', name);
  expect(await fork.list()).toMatchObject([{ id }]);
});
