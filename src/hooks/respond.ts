import { join } from 'node:path';
import { isNightlyDue } from '../activities/build-log.ts';
import { whereaboutsOf } from '../adapters/agents/whereabouts.ts';
import { brainHome, readSettingLayers } from '../adapters/home.ts';
import { createPathFilter } from '../memory/paths/path-filter.ts';
import type { HookEvent } from '../memory/sessions/event.ts';
import type { Journal } from '../memory/sessions/journal.ts';
import { effectiveSettings } from '../memory/settings.ts';
import { brief, contextOf } from '../operations/brief.ts';
import { observe } from '../operations/observe.ts';
import { hasLostContext, waitForHandoff } from './compaction.ts';
import { projectOf } from './project.ts';

/** At most one run works and one waits, however many hooks ask. */
async function startBackgroundRun(journal: Journal, directory: string): Promise<void> {
  if (!journal.claimRun()) return;
  const { spawn } = await import('node:child_process');
  const args = [join(__dirname, 'brain.js'), 'build', '--background', '-C', directory, '--home', brainHome()];
  spawn(process.execPath, args, { detached: true, stdio: 'ignore', windowsHide: true })
    .on('error', () => journal.startRun())
    .unref();
}

/** Does a hook's work, and gives the context for the agent, if any. */
export async function respond(event: HookEvent): Promise<string> {
  const found = await projectOf(event);
  if (!found?.brain.repository) return '';
  const { brain } = found;
  const { directory } = found.brain.repository;
  const settings = effectiveSettings(await readSettingLayers(brain.store));
  if (!settings.hooks) return '';

  const journal = found.journal();
  const where = whereaboutsOf(directory, event.folder, createPathFilter([], settings.ignore));
  await observe(brain, journal, event, where, settings.capture);
  const isRenewed = hasLostContext(journal, event);
  if (isRenewed) journal.untell(contextOf(event));
  const hasNews = ['stop', 'compacting', 'end'].includes(event.moment) || (isRenewed && event.moment !== 'renewed');
  if ((hasNews && settings.capture) || (event.moment === 'start' && (await isNightlyDue(brain.store))))
    await startBackgroundRun(journal, directory);
  if (!event.isHeard) return '';
  if (isRenewed && settings.capture) await waitForHandoff(journal, event.session);
  return brief({ brain, journal, event, where, settings });
}
