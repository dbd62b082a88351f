import type { Change } from './change.ts';

interface Fate {
  /** Its last name. */
  path: string;
  /** When it was deleted, unless it has been added again. */
  deleted?: string;
}

/** What a run of changes did to the names of files. */
export class Fates {
  readonly #byName = new Map<string, Fate>();

  note({ files }: Change, date: string): void {
    for (const { kind, oldPath, path } of files) {
      if (kind === 'changed' && oldPath === path) continue;
      const known = this.#byName.get(oldPath);
      const fate = known?.path === oldPath ? known : { path };
      this.#byName
        .set(oldPath, fate)
        .set(path, Object.assign(fate, { path, deleted: kind === 'deleted' ? date : undefined }));
    }
  }

  of(path: string): Fate {
    return this.#byName.get(path) ?? { path };
  }
}
