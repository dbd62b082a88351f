import type { Repository } from '../adapters/git/repository.ts';
import type { ProjectStorage } from '../memory/ports.ts';
import type { Settings } from '../memory/settings.ts';

/** What a step needs of one project. */
export interface ProjectContext extends ProjectStorage {
  repository: Repository;
  settings: Settings;
  /** Whether other refs are unmerged work. In a user's bare repository they are not: the ref last built counts. */
  followsDefaultBranch: boolean;
}
