import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { createRepository, scratchFolder } from '../support/repository.ts';
import { PNPM } from '../support/samples.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const output = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

function install(folder, ...args) {
  output(folder, 'npm', 'install', '--prefix', folder, '--no-audit', '--no-fund', ...args);
  return join(folder, 'node_modules', '.bin', 'brain');
}

/** A repository of the checkout's files, so that packing never rebuilds the bundle under the other tests. */
function copyOfCheckout() {
  const copy = createRepository();
  const files = output(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(copy.dir, file));
  copy.commit('Copy', {});
  return copy.dir;
}

function expectToBuildAndRecall(...command) {
  const repo = createRepository();
  repo.commit(PNPM);
  output(repo.dir, ...command, 'build');
  expect(output(repo.dir, ...command, 'recall', 'why pnpm?')).toContain('Use pnpm instead of npm');
}

test('the packed release works with no install script, and after a switch of Node', { timeout: 600_000 }, () => {
  const copy = copyOfCheckout();
  output(copy, 'npm', 'ci');
  const tarball = join(copy, output(copy, 'npm', 'pack', '--silent').trim());
  const folder = scratchFolder('a földer');
  const brain = install(folder, '--ignore-scripts', tarball);
  expect(readFileSync(join(folder, 'package-lock.json'), 'utf8')).not.toContain('esbuild');
  expectToBuildAndRecall(brain);

  const [other, node] = [
    scratchFolder(),
    `node-${process.platform === 'darwin' && process.arch === 'arm64' ? 'bin-' : ''}${process.platform}-${process.arch}`,
  ];
  install(other, `${node}@${process.version.startsWith('v24') ? 22 : 24}`);
  expectToBuildAndRecall(join(other, 'node_modules', node, 'bin', 'node'), brain);
});

test('an install from a git URL works', { timeout: 600_000 }, () => {
  expectToBuildAndRecall(install(scratchFolder(), `git+${pathToFileURL(copyOfCheckout())}`));
});
