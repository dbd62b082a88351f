import * as z from 'zod/mini';
import { LAST_BUILD, type LastBuild } from '../activities/compile.ts';
import { readFailures } from '../activities/failures.ts';
import { currentLease } from '../activities/lease.ts';
import { resolveCommit } from '../adapters/git/refs.ts';
import { brainHome } from '../adapters/home.ts';
import { projectFile } from '../adapters/sqlite/storage.ts';
import type { StoreCounts } from '../memory/ports.ts';
import type { Amendment, Project } from '../memory/records.ts';
import { defineOperation } from './operation.ts';

export interface StatusReport extends StoreCounts {
  project: Project;
  deployment: 'embedded';
  /** Null while nothing is stored. */
  location: string | null;
  lastBuild: LastBuild | null;
  /** Whether the last build was of the commit that is checked out. */
  upToDate: boolean;
  building: boolean;
  indexed: number;
  failed: { source: string; problem: string }[];
  proposals: Amendment[];
}

export const status = defineOperation({
  name: 'status',
  input: z.object({}),

  async run(session): Promise<StatusReport> {
    const { project, exists, repository, store, index } = await session.open('read');
    const [counts, lastBuild, head, lease, indexed, failures, amendments] = await Promise.all([
      store.counts(),
      store.state<LastBuild>(LAST_BUILD),
      repository && resolveCommit(repository, 'HEAD'),
      currentLease(store),
      index.size(),
      readFailures(store),
      store.amendments(),
    ]);
    return {
      project,
      deployment: 'embedded',
      location: exists ? projectFile(brainHome(), project.id) : null,
      lastBuild,
      upToDate: lastBuild !== null && (!repository || repository.bare || lastBuild.commit === head),
      building: lease !== null,
      ...counts,
      indexed,
      failed: Object.entries(failures).map(([source, problem]) => ({ source, problem })),
      proposals: amendments.filter(({ type }) => type.endsWith('-proposed')),
    };
  },
});
