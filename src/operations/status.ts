import * as z from 'zod/mini';
import { type Attempt, LAST_ATTEMPT, LAST_BUILD, type LastBuild } from '../activities/build-log.ts';
import { readFailures } from '../activities/failures.ts';
import { currentLease } from '../activities/lease.ts';
import { MOST_STRIKES, readHealth } from '../activities/model/health.ts';
import { readSpend, type Spend } from '../activities/model/spend.ts';
import { resolveCommit } from '../adapters/git/refs.ts';
import { readSettingLayers } from '../adapters/home.ts';
import { chooseModel } from '../adapters/models/choose.ts';
import { unique } from '../memory/collections.ts';
import type { Storage, Store, StoreCounts } from '../memory/ports.ts';
import type { Amendment, Project } from '../memory/records.ts';
import type { Journal } from '../memory/sessions/journal.ts';
import { effectiveSettings, type Settings } from '../memory/settings.ts';
import { defineOperation } from './operation.ts';
import { itemsById } from './reading/items.ts';

export interface ModelReport extends Spend, Pick<Settings, 'tokensPerDay' | 'tokensPerRun'> {
  destination: string;
  /** Sources to read and memories to compare. */
  backlog: number;
  /** Those of them that are no longer tried, as their answers were unusable again and again. */
  parked: number;
  problem: string | null;
}

async function modelReport(store: Store, backlog: number): Promise<ModelReport | null> {
  const settings = effectiveSettings(await readSettingLayers(store));
  const [spend, { problem, strikes }] = await Promise.all([readSpend(store), readHealth(store)]);
  // On a team, it may be the worker's variable that chooses the model.
  const destination = chooseModel(settings, 'extract')?.destination ?? (spend.calls > 0 ? 'none is chosen here' : null);
  const parked = Object.values(strikes).filter((count) => count >= MOST_STRIKES).length;
  const { tokensPerDay, tokensPerRun } = settings;
  return destination ? { destination, ...spend, tokensPerDay, tokensPerRun, backlog, parked, problem } : null;
}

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
  proposals: Omit<Amendment, 'date'>[];
  /** Null if none is chosen. */
  model: ModelReport | null;
  /** Within the days that are kept. Null where no hook has run. */
  deliveries: { memories: number; delivered: number; cited: number } | null;
}

function deliveriesIn(journal: Journal): StatusReport['deliveries'] {
  const sum = (counts: Map<string, number>): number => [...counts.values()].reduce((total, count) => total + count, 0);
  const told = journal.counts('told');
  return { memories: told.size, delivered: sum(told), cited: sum(journal.counts('cited')) };
}

export const status = defineOperation({
  name: 'status',
  input: z.object({}),

  async run(session): Promise<StatusReport> {
    const brain = await session.open('read');
    const { project, exists, repository, store, index } = brain;
    const journal = brain.journal?.(true);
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
    const { extract = 0, relate = 0, verify: _unverified, ...queued } = counts.queued;
    const open = await itemsById(
      brain,
      unique(amendments.filter(({ type }) => type.endsWith('-proposed')).map(({ memoryId }) => memoryId)),
    );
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
      queued,
      model: await modelReport(store, extract + relate),
      deliveries: journal ? deliveriesIn(journal) : null,
      indexed,
      failed: Object.entries(failures).map(([source, problem]) => ({ source, problem })),
      proposals: open.flatMap(({ id, proposals }) => proposals.map((proposal) => ({ memoryId: id, ...proposal }))),
    };
  },
});
