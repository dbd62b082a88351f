import * as z from 'zod/mini';
import { type Attempt, LAST_ATTEMPT, LAST_BUILD, type LastBuild } from '../activities/build-log.ts';
import { readFailures } from '../activities/failures.ts';
import { currentLease } from '../activities/lease.ts';
import { resolveCommit } from '../adapters/git/refs.ts';
import type { Storage, StoreCounts } from '../memory/ports.ts';
import type { Amendment, Project } from '../memory/records.ts';
import { defineOperation } from './operation.ts';

export interface StatusReport extends StoreCounts {
  project: Project;
  deployment: Storage['deployment'];
  /** Null while nothing is stored. */
  location: string | null;
  lastBuild: LastBuild | null;
  /** Whether the last build was of the commit that is checked out. */
  upToDate: boolean;
  building: boolean;
  /** A later build that has not succeeded. */
  attempt: Attempt | null;
  indexed: number;
  failed: { source: string; problem: string }[];
  proposals: Amendment[];
}

export const status = defineOperation({
  name: 'status',
  input: z.object({}),

  async run(session): Promise<StatusReport> {
    const { project, exists, repository, store, index } = await session.open('read');
    const storage = await session.storage();
    const [counts, lastBuild, attempt, head, lease, indexed, failures, amendments] = await Promise.all([
      store.counts(),
      store.state<LastBuild>(LAST_BUILD),
      store.state<Attempt>(LAST_ATTEMPT),
      repository && resolveCommit(repository, 'HEAD'),
      currentLease(store),
      index.size(),
      readFailures(store),
      store.amendments(),
    ]);
    return {
      project,
      deployment: storage.deployment,
      location: exists ? storage.locationOf(project.id) : null,
      lastBuild,
      upToDate:
        lastBuild !== null &&
        (!repository || repository.bare || storage.deployment === 'team' || lastBuild.commit === head),
      // On a team, Temporal sees a build through whatever happens to its worker.
      building: lease !== null || (storage.deployment === 'team' && attempt?.problem === null),
      attempt,
      ...counts,
      indexed,
      failed: Object.entries(failures).map(([source, problem]) => ({ source, problem })),
      proposals: amendments.filter(({ type }) => type.endsWith('-proposed')),
    };
  },
});
