import { basename } from 'node:path';
import { type Activities, createActivities } from '../src/activities/activities.ts';
import { findRepository } from '../src/adapters/git/repository.ts';
import { openSqliteStorage } from '../src/adapters/sqlite/storage.ts';
import { effectiveSettings } from '../src/memory/settings.ts';
import { build } from '../src/workflows/build.ts';
import { runBatches } from '../src/workflows/jobs.ts';
import { printTable, requireArguments, scratchFolder } from './support/harness.ts';

const STAGES: Partial<Record<keyof Activities, string>> = {
  ingestCommits: 'Reading',
  ingestDocs: 'Reading',
  deduplicate: 'Finding decisions',
  indexRecords: 'Indexing',
  verify: 'Verifying',
};

/** Each moment counts for the stage that was started last, as commits and docs are read side by side. */
async function sharesOf(folder: string): Promise<Record<string, string>> {
  const repository = await findRepository(folder);
  if (!repository) throw new Error(`${folder} is no repository.`);
  const storage = openSqliteStorage(scratchFolder());
  const settings = effectiveSettings({ user: {}, project: { capture: false }, environment: {} });
  const project = { id: 'bench', name: 'bench', url: null, path: null };
  const context = { ...(await storage.open(project.id)), project, repository, settings, isMirror: false };
  const times = new Map([...Object.values(STAGES), 'The rest'].map((name) => [name, 0]));
  const start = performance.now();
  let [stage, since] = ['The rest', start];
  const enter = (next: string): void => {
    times.set(stage, (times.get(stage) ?? 0) + performance.now() - since);
    [stage, since] = [next, performance.now()];
  };
  const activities = new Proxy(
    createActivities(async () => context),
    {
      get(target, name: keyof Activities) {
        enter(STAGES[name] ?? 'The rest');
        return target[name];
      },
    },
  );
  await build(activities, (job) => runBatches(activities, job, async () => undefined), {
    project: project.id,
    ref: null,
    full: false,
    mode: 'build',
  });
  enter('The rest');
  await storage.close();
  return {
    Repository: basename(folder),
    ...Object.fromEntries([...times].map(([name, time]) => [name, `${Math.round((100 * time) / (since - start))}%`])),
  };
}

const rows = [];
for (const folder of requireArguments('bench/stages.ts REPOSITORY...', 1)) rows.push(await sharesOf(folder));
printTable(rows);
