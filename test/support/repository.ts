import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A new empty folder, removed when the test file ends. */
export function scratchFolder(name = 'folder') {
  const folder = join(mkdtempSync(join(process.env.TEST_SCRATCH, 'case-')), name);
  mkdirSync(folder);
  return folder;
}

/** Drives real git in `dir`. Commits are a day apart unless a date is given. */
export function repositoryAt(dir) {
  let day = 0;
  // Repositories with the same first commit would count as one that has moved.
  const email = `${randomUUID()}@example.com`;
  const run = (args, { date = new Date(Date.UTC(2024, 0, 1 + day, 12)).toISOString(), author = 'Ada', input } = {}) =>
    execFileSync('git', ['-C', dir, ...args], {
      encoding: 'utf8',
      input,
      stdio: 'pipe',
      env: {
        ...process.env,
        GIT_AUTHOR_NAME: author,
        GIT_AUTHOR_EMAIL: 'author@example.com',
        GIT_AUTHOR_DATE: date,
        GIT_COMMITTER_NAME: 'Ada',
        GIT_COMMITTER_EMAIL: email,
        GIT_COMMITTER_DATE: date,
      },
    }).trim();

  /** A null content deletes the file. */
  const write = (files) => {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      if (content === null) rmSync(join(dir, path));
      else writeFileSync(join(dir, path), content);
    }
  };

  const git = (...args) => {
    day++;
    return run(args);
  };

  const commit = (message, files = { [`src/file${day}.ts`]: `export const value${day} = ${day};\n` }, options = {}) => {
    write(files);
    git('add', '--all', '--force');
    run(['commit', '--allow-empty', '--cleanup=whitespace', '--file=-'], { ...options, input: message });
    return run(['rev-parse', 'HEAD']);
  };

  return { dir, git, write, commit };
}

export function createRepository(name = 'repo') {
  const repository = repositoryAt(scratchFolder(name));
  repository.git('init', '--initial-branch=main');
  return repository;
}
