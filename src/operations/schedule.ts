import * as z from 'zod/mini';
import { LAST_BUILD } from '../activities/build-log.ts';
import { readSettingLayers } from '../adapters/home.ts';
import { sortBy } from '../memory/collections.ts';
import { BrainError } from '../memory/errors.ts';
import { SCHEDULE_CHANGES, type ScheduleState } from '../memory/scheduling.ts';
import { effectiveSettings } from '../memory/settings.ts';
import { choice, flag } from './fields.ts';
import { defineOperation } from './operation.ts';

export const schedule = defineOperation({
  name: 'schedule',
  input: z.object({ action: z._default(choice(SCHEDULE_CHANGES), 'sync'), all: flag }),

  async run(session, { action, all }): Promise<{ schedules: ScheduleState[] }> {
    const [storage, runner] = await Promise.all([session.storage(), session.host.runner(session)]);
    const isForAll = all || ((action === 'sync' || action === 'list') && session.host.project === null);
    const projects = isForAll ? await storage.catalog.list() : [(await session.open('read')).project];
    const schedules: ScheduleState[] = [];
    for (const project of sortBy(projects, ({ name }) => [name])) {
      const { store } = await storage.open(project.id);
      if (await store.state(LAST_BUILD)) {
        schedules.push(
          ...(await runner.schedule(project, store, action, effectiveSettings(await readSettingLayers(store)))),
        );
      } else if (!isForAll) {
        throw new BrainError('failure', `${project.name} has not been built yet. Run \`brain build\` first.`);
      }
    }
    return { schedules };
  },
});
