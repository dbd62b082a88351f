import type { Repository } from '../adapters/git/repository.ts';
import type { ProjectStorage } from '../memory/ports.ts';
import type { Project } from '../memory/records.ts';
import type { Settings } from '../memory/settings.ts';

/** What a step needs of one project. */
export interface ProjectContext extends ProjectStorage {
  project: Project;
  repository: Repository;
  settings: Settings;
  /** A worker's own copy, which is fetched before each build. The next step may run on another worker's. */
  isMirror: boolean;
}

/** What a step reads of the repository: these commits, or its newest state. */
export type Needs = (string | null)[] | 'newest';

export type ContextOf = (project: string, needs?: Needs) => Promise<ProjectContext>;
