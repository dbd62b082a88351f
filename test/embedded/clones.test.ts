import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { brainAt, createProject } from '../support/cli.ts';
import { createRepository, repositoryAt, scratchFolder } from '../support/repository.ts';
import { PNPM, RETRY } from '../support/samples.ts';

function cloneWith(...options) {
  const origin = createRepository();
  origin.git('config', 'uploadpack.allowFilter', 'true');
  origin.commit(PNPM, { 'a.ts': 'const ibis = 1;\n', 'README.md': '# App\n\nThe wombat.\n' });
  origin.commit(RETRY, { 'c.ts': 'const heron = 2;\n' });
  origin.commit('Add more', { 'b.ts': 'const quokka = 3;\n' });
  const dir = scratchFolder();
  origin.git('clone', ...options, pathToFileURL(origin.dir).href, dir);
  return { origin, clone: repositoryAt(dir), brain: brainAt(dir) };
}

test('a bare repository is read whole', async () => {
  expect(await cloneWith('--bare').brain.build()).toMatchObject({ commits: 3, docs: 1, newDecisions: 2 });
});

test('a shallow clone is read as far as it goes, and further once deepened', async () => {
  const { clone, brain } = cloneWith('--depth=2');
  expect(await brain.build()).toMatchObject({ commits: 2, docs: 1, newDecisions: 1 });
  expect(await brain.recall('heron')).toEqual([]);
  clone.git('fetch', '--unshallow');
  expect(await brain.build()).toMatchObject({ newDecisions: 1 });
  expect(await brain.recall('heron')).toHaveLength(1);
});

test('missing history is no deletion', async () => {
  const { origin, brain } = cloneWith('--depth=1');
  await brain.at(origin.dir).build();
  await brain.build('--full');
  expect(await brain.list('--status', 'current')).toHaveLength(2);
});

test.each([
  ['blob:none', 1],
  ['tree:0', 0],
])('a partial clone (%s) loses only the diffs it lacks, and fetches nothing', async (filter, diffHits) => {
  const { clone, brain } = cloneWith(`--filter=${filter}`);
  const objects = clone.git('count-objects', '-v');
  expect(await brain.build()).toMatchObject({ commits: 3, docs: 1, newDecisions: 2, failed: 0 });
  expect(await brain.recall('quokka')).toHaveLength(diffHits);
  expect(clone.git('count-objects', '-v')).toBe(objects);
});

test('a partial clone with no checkout names the docs that it lacks', async () => {
  const { brain } = cloneWith('--filter=blob:none', '--no-checkout');
  expect(await brain.build()).toMatchObject({ commits: 3, newDecisions: 2, failed: 1 });
});

test("a repository's configuration neither runs a command nor changes what is read", async () => {
  const { repo, brain } = createProject();
  const marker = join(scratchFolder(), 'ran');
  repo.commit(PNPM, { '.gitattributes': '* diff=own\n', 'a.ts': 'const quokka = 1;\n' });
  for (const name of ['diff.own.textconv', 'diff.external', 'core.fsmonitor', 'core.pager'])
    repo.git('config', name, `touch ${marker}`);
  for (const [name, value] of [
    ['color.ui', 'always'],
    ['diff.noprefix', 'true'],
    ['i18n.logOutputEncoding', 'UTF-16'],
  ])
    repo.git('config', name, value);
  await brain.build();
  expect(await brain.recall('quokka')).toMatchObject([{ title: 'Use pnpm instead of npm' }]);
  expect(existsSync(marker)).toBe(false);
});
