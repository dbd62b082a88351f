import * as z from 'zod/mini';
import type { ProjectContext } from '../activities/context.ts';
import { type Estimate, estimate, queuedIds, unreadUnits } from '../activities/model/estimate.ts';
import { Meter } from '../activities/model/spend.ts';
import { scanIds } from '../activities/scan.ts';
import { readSettingLayers } from '../adapters/home.ts';
import { chooseModel } from '../adapters/models/choose.ts';
import { byId } from '../memory/collections.ts';
import { BrainError } from '../memory/errors.ts';
import type { Store } from '../memory/ports.ts';
import { effectiveSettings } from '../memory/settings.ts';
import { flag, label } from './fields.ts';
import { defineOperation } from './operation.ts';
import { drain } from './reindex.ts';

export interface BuildEstimate extends Estimate {
  /** False if the estimate is for the model that `anthropic` would use. */
  isModelChosen: boolean;
  /** What the caps allow the next build. */
  tokensAllowed: number;
}

/** Reads the repository into a store in memory, and gives the sources in it that the real store lacks as they are. */
async function unstoredSources(
  context: Omit<ProjectContext, 'store' | 'index'>,
  real: Store,
  ref: string | null,
): Promise<{ store: Store; ids: string[] }> {
  const [{ emptyProjectStorage }, { createActivities }] = await Promise.all([
    import('../adapters/sqlite/storage.ts'),
    import('../activities/activities.ts'),
  ]);
  const scratch = emptyProjectStorage();
  const activities = createActivities(async () => ({ ...context, ...scratch }));
  for (const view of (await activities.planBuild({ project: context.project.id, ref, full: false, mode: 'ingest' }))
    .views) {
    await drain((done) => activities.ingestCommits(view, done));
    await drain((done) => activities.ingestDocs(view, done));
  }
  const ids: string[] = [];
  for await (const page of scanIds(scratch.store)) {
    const stored = byId(await real.sources(page));
    const isNew = ({ id, text }: { id: string; text: string }): boolean =>
      stored.get(id)?.text !== text && stored.get(id)?.presence !== 'forgotten';
    ids.push(...(await scratch.store.sources(page)).filter(isNew).map(({ id }) => id));
  }
  return { store: scratch.store, ids };
}

/** Stores nothing and sends nothing. So it cannot count what is new on GitHub, or with no checkout what is new at all. */
export const estimateBuild = defineOperation({
  name: 'estimate-build',
  input: z.object({ ref: z.optional(label), full: flag }),

  async run(session, { ref, full }): Promise<BuildEstimate> {
    const { project, store, repository } = await session.open('read');
    const settings = effectiveSettings(await readSettingLayers(store));
    const isModelChosen = settings.model !== 'none';
    const model = chooseModel(isModelChosen ? settings : { ...settings, model: 'anthropic' }, 'extract');
    if (!model) throw new BrainError('failure', 'There is no model to estimate for.');

    const ids = full ? [] : await queuedIds(store);
    if (full) for await (const page of scanIds(store)) ids.push(...page);
    const fresh =
      repository && (await unstoredSources({ project, repository, settings, isMirror: false }, store, ref ?? null));
    const expected = await estimate(
      model,
      unreadUnits(store, ids, model),
      ...(fresh ? [unreadUnits(fresh.store, fresh.ids, model)] : []),
    );
    const tokensAllowed = Math.max(0, await new Meter(store, settings, model, 'build').tokensLeft());
    return { ...expected, isModelChosen, tokensAllowed };
  },
});
