import { constants, getPriority, setPriority } from 'node:os';
import * as z from 'zod/mini';
import { isNightlyDue } from '../activities/build-log.ts';
import { readSettingLayers } from '../adapters/home.ts';
import { ago, LIVE_MS, MINUTE_MS } from '../memory/sessions/journal.ts';
import { effectiveSettings } from '../memory/settings.ts';
import { defineOperation } from './operation.ts';

/** How long a run may go without progress while a session is live, and once the last has ended. */
const PATIENCE_MS = { live: 2 * MINUTE_MS, ended: 8000 };

/** What a hook starts: it reads the sessions, and does the nightly pass if that is due. It must never linger. */
export const backgroundBuild = defineOperation({
  name: 'background-build',
  input: z.object({}),

  async run(session): Promise<{ outcome: 'finished' | 'abandoned' }> {
    const brain = await session.open('read');
    const journal = brain.journal?.();
    if (!brain.exists || !journal) return { outcome: 'finished' };
    // The agent and its hooks come first.
    setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
    const usesModel = effectiveSettings(await readSettingLayers(brain.store)).model !== 'none';
    let progressed = Date.now();
    const stalled = new Promise<'abandoned'>((resolve) => {
      setInterval(() => {
        const isLive = journal.sessions(ago(LIVE_MS)).some(({ isEnded }) => !isEnded);
        if (Date.now() - progressed < PATIENCE_MS[isLive || !usesModel ? 'live' : 'ended']) return;
        journal.startRun();
        resolve('abandoned');
      }, 500).unref();
    });
    const request = {
      project: brain.project.id,
      ref: null,
      full: false,
      mode: (await isNightlyDue(brain.store)) ? 'nightly' : 'sessions',
    } as const;
    const observer = {
      remark: () => undefined,
      progress: () => {
        progressed = Date.now();
      },
    };
    const finished = (await session.host.runner(session)).build(request, observer).then(() => 'finished' as const);
    return { outcome: await Promise.race([finished, stalled]) };
  },
});
