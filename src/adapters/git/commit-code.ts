import type { FileDiff } from '../../memory/code/change.ts';
import { type Code, type DiffFilter, LARGEST_CODE_BYTES, type TreeChanges } from '../../memory/code/port.ts';
import { enclosing } from '../../memory/links.ts';
import { diffBetween, treeChanges } from './changes.ts';
import { listFiles, readBlobs, type TrackedFile } from './files.ts';
import type { Repository } from './repository.ts';

const FILES_AT_ONCE = 500;

export class CommitCode implements Code {
  readonly commit: string;
  readonly #repository: Repository;
  readonly #list: () => Promise<TrackedFile[]>;
  #blobs: Promise<Map<string, string>> | null = null;
  #folders: Set<string> | null = null;

  /** `list` spares a listing to a caller that has one. */
  constructor(
    repository: Repository,
    commit: string,
    list: () => Promise<TrackedFile[]> = () => listFiles(repository, commit),
  ) {
    this.#repository = repository;
    this.commit = commit;
    this.#list = list;
  }

  #files(): Promise<Map<string, string>> {
    this.#blobs ??= this.#list().then((files) => new Map(files.map(({ path, blob }) => [path, blob])));
    return this.#blobs;
  }

  async paths(): Promise<string[]> {
    return [...(await this.#files()).keys()];
  }

  async has(path: string): Promise<boolean> {
    const files = await this.#files();
    if (files.has(path)) return true;
    this.#folders ??= new Set([...files.keys()].flatMap(enclosing));
    return this.#folders.has(path);
  }

  async *texts(paths: Iterable<string>): AsyncGenerator<[path: string, text: string]> {
    const wanted = [...paths];
    const blobs = wanted.length > 0 ? await this.#files() : new Map<string, string>();
    const present = wanted.filter((path) => blobs.has(path));
    for (let start = 0; start < present.length; start += FILES_AT_ONCE) {
      const some = present.slice(start, start + FILES_AT_ONCE);
      const contents = await readBlobs(
        this.#repository,
        this.commit,
        some.flatMap((path) => blobs.get(path) ?? []),
        LARGEST_CODE_BYTES,
      );
      for (const path of some) {
        const content = contents.get(blobs.get(path) ?? '');
        if (content && 'text' in content) yield [path, content.text];
      }
    }
  }

  changesFrom(base: string): Promise<TreeChanges> {
    return treeChanges(this.#repository, base, this.commit);
  }

  diffFrom(base: string, filter: DiffFilter): Promise<FileDiff[]> {
    return diffBetween(this.#repository, base, this.commit, filter);
  }
}
