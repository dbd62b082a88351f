import { existsSync, lstatSync, readFileSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { FileDiff } from '../../memory/code/change.ts';
import { type Code, type DiffFilter, LARGEST_CODE_BYTES, type TreeChanges } from '../../memory/code/port.ts';
import { unique } from '../../memory/collections.ts';
import { fileName } from '../../memory/documents/doc-paths.ts';
import { diffBetween, treeChanges, workingFiles } from './changes.ts';
import type { Repository } from './repository.ts';

/** More than this are a build's output, and not someone's work. */
const MOST_UNTRACKED = 500;

/** The working tree, with the files that git has not been told of yet. Make one for each reading. */
export class WorkingCode implements Code {
  readonly commit = null;
  readonly #repository: Repository;
  #untracked: Promise<string[]> | null = null;
  #paths: Promise<string[]> | null = null;

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  #newFiles(): Promise<string[]> {
    this.#untracked ??= workingFiles(this.#repository, 'untracked').then((paths) => paths.slice(0, MOST_UNTRACKED));
    return this.#untracked;
  }

  paths(): Promise<string[]> {
    this.#paths ??= Promise.all([workingFiles(this.#repository, 'tracked'), this.#newFiles()]).then((lists) =>
      unique(lists.flat()),
    );
    return this.#paths;
  }

  async has(path: string): Promise<boolean> {
    return existsSync(join(this.#repository.directory, path));
  }

  async *texts(paths: Iterable<string>): AsyncGenerator<[path: string, text: string]> {
    const { directory } = this.#repository;
    for (const path of paths) {
      const file = join(directory, path);
      const stats = existsSync(file) ? lstatSync(file) : null;
      // A link in the repository must not lead to a file outside it.
      if (!stats?.isFile() || stats.size > LARGEST_CODE_BYTES || !realpathSync.native(file).startsWith(directory + sep))
        continue;
      const bytes = readFileSync(file);
      if (!bytes.includes(0)) yield [path, bytes.toString()];
    }
  }

  async changesFrom(base: string): Promise<TreeChanges> {
    const [{ paths, renames }, added] = await Promise.all([
      treeChanges(this.#repository, base, null),
      this.#newFiles(),
    ]);
    // Git sees no move of a file until it is staged.
    for (const path of paths) {
      const [only, ...others] = added.filter((each) => fileName(each) === fileName(path));
      if (only && others.length === 0 && !renames.has(path) && !(await this.has(path))) renames.set(path, only);
    }
    return { paths: new Set([...paths, ...added]), renames };
  }

  async diffFrom(base: string, filter: DiffFilter): Promise<FileDiff[]> {
    const [files, added] = await Promise.all([diffBetween(this.#repository, base, null, filter), this.#newFiles()]);
    for await (const [path, text] of this.texts(added.filter(filter.reads)))
      files.push({ kind: 'added', oldPath: path, path, hunks: [{ line: 1, removed: [], added: text.split('\n') }] });
    return files;
  }
}
