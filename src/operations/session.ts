import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { openStorage } from '../adapters/deployment.ts';
import { currentBranch, findRepository, type Repository } from '../adapters/git/repository.ts';
import type { BuildObserver, Runner } from '../memory/build.ts';
import { BrainError } from '../memory/errors.ts';
import type { ProjectStorage, Storage } from '../memory/ports.ts';
import type { Actor, Project } from '../memory/records.ts';
import { resolveByName, resolveByRepository } from './projects/identity.ts';

/** What a front end brings to the operations. */
export interface Host {
  /** Where the command was given. */
  directory: string;
  /** A name or id that overrides the directory's own project. */
  project: string | null;
  observer: BuildObserver;
  actor(repository: Repository | null): Promise<Actor>;
  runner(session: Session): Promise<Runner>;
}

/** One project's memory, seen from one place. */
export interface Brain extends ProjectStorage {
  project: Project;
  /** False while nothing has been stored. Reads then see an empty store. */
  exists: boolean;
  repository: Repository | null;
  /** A hook only words what it reads, and spares itself the rest. */
  isHook?: boolean;
  /** The branch that the reader has checked out at this moment. */
  branch(): string | null;
}

/** Opens the repository and the storage when they are first needed, and keeps them for later operations. */
export class Session {
  readonly host: Host;
  #storage: Promise<Storage> | null = null;
  #repository: Repository | null = null;
  #brain: Brain | null = null;

  constructor(host: Host) {
    this.host = {
      ...host,
      directory: resolve(host.directory),
      project: host.project ?? (process.env.BRAIN_PROJECT || null),
    };
  }

  /** A failure is not kept, so a long-lived server recovers when the stores do. */
  storage(): Promise<Storage> {
    this.#storage ??= openStorage().catch((error) => {
      this.#storage = null;
      throw error;
    });
    return this.#storage;
  }

  async repository(): Promise<Repository | null> {
    if (this.#repository) return this.#repository;
    const { directory } = this.host;
    if (!existsSync(directory) || !statSync(directory).isDirectory()) {
      throw new BrainError('usage', `${directory} is not a folder. Check the path given to -C.`);
    }
    this.#repository = await findRepository(directory);
    return this.#repository;
  }

  async requireRepository(): Promise<Repository> {
    const repository = await this.repository();
    if (repository) return repository;
    const advice = 'Go into one, or give its path with -C DIR, or name a project with --project NAME.';
    throw new BrainError('usage', `${this.host.directory} is not in a git repository. ${advice}`);
  }

  async actor(): Promise<Actor> {
    return this.host.actor(await this.repository());
  }

  /** Only `write` creates a project. */
  async open(access: 'read' | 'write'): Promise<Brain> {
    if (this.#brain) return this.#brain;
    const repository = await (this.host.project === null ? this.requireRepository() : this.repository());
    const storage = await this.storage();
    const { project, isNew, missingAliases } = await (this.host.project === null && repository
      ? resolveByRepository(storage.catalog, repository)
      : resolveByName(storage.catalog, this.host.project ?? ''));
    const place = { project, repository, branch: () => repository && currentBranch(repository) };
    if (isNew && this.host.project !== null) {
      const { name } = project;
      this.host.observer.remark(
        access === 'read'
          ? `There is no project "${name}" yet. \`brain project\` lists them.`
          : `Created the project "${name}".`,
      );
    }
    if (isNew && access === 'read')
      return { ...place, exists: false, ...(await import('../adapters/sqlite/storage.ts')).emptyProjectStorage() };

    if (missingAliases.length > 0) await storage.catalog.save(project, missingAliases);
    this.#brain = { ...place, exists: true, ...(await storage.open(project.id)) };
    return this.#brain;
  }

  async close(): Promise<void> {
    await (await this.#storage?.catch(() => null))?.close();
  }
}
