import { readFileSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { GitError, gitEnvironment, gitLines, gitOrNull } from './run.ts';

export interface Repository {
  /** The top of the working tree, or the git folder where there is none. */
  directory: string;
  gitDir: string;
  /** The git folder that all worktrees share. */
  commonDir: string;
  bare: boolean;
}

export async function findRepository(directory: string): Promise<Repository | null> {
  const questions = [
    '--absolute-git-dir',
    '--git-common-dir',
    '--is-bare-repository',
    '--is-inside-work-tree',
    '--show-cdup',
  ];
  try {
    const [gitDir = '', commonDir = '', bare, inWorkTree, up = ''] = await gitLines(directory, [
      'rev-parse',
      ...questions,
    ]);
    const here = realpathSync(directory);
    return {
      directory: inWorkTree === 'true' ? resolve(here, up) : resolve(gitDir),
      gitDir: resolve(gitDir),
      commonDir: realpathSync(resolve(here, commonDir)),
      bare: bare === 'true',
    };
  } catch (error) {
    if (error instanceof GitError && /not a git repository/i.test(error.message)) return null;
    throw error;
  }
}

export function originUrl({ directory }: Repository): Promise<string | null> {
  return gitOrNull(directory, ['config', '--get', 'remote.origin.url']);
}

/** Null when HEAD is detached. Every read asks this, so it reads the file and spares a process. */
export function currentBranch({ directory, gitDir }: Repository): string | null {
  const branch = /^ref: refs\/heads\/(.+)/.exec(readFileSync(join(gitDir, 'HEAD'), 'utf8'))?.[1] ?? null;
  if (branch !== '.invalid') return branch;
  // A repository that keeps its refs in a reftable has only this stand-in in the file.
  const { stdout } = process
    .getBuiltinModule('node:child_process')
    .spawnSync('git', ['-C', directory, 'branch', '--show-current'], {
      env: gitEnvironment(),
      encoding: 'utf8',
    });
  return stdout.trim() || null;
}
