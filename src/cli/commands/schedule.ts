import { Command } from 'commander';
import type { ScheduleState } from '../../memory/scheduling.ts';
import type { Styles } from '../../memory/wording.ts';
import { schedule } from '../../operations/schedule.ts';
import { examples, run } from '../run.ts';
import { remark } from '../terminal.ts';

function scheduleLine({ project, mode, timeZone, paused, next, last }: ScheduleState, styles: Styles): string {
  const local = (time: string): string =>
    new Date(time).toLocaleString('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' });
  const coming = paused || !next ? styles.warning('paused') : `next ${local(next)}`;
  return `${styles.title(project)} ${mode}: ${coming}${last ? `, last ${local(last)}` : ''} (${timeZone})`;
}

export const scheduleCommand = new Command('schedule')
  .summary('manage the nightly builds of a team deployment')
  .description(
    'Give every project that has been built a nightly Temporal Schedule, by its timeZone and ingestEvery settings.',
  )
  .argument('[action]', 'sync (default) or list, for all projects; run, pause, resume or remove, for this one')
  .option('--all', 'run, pause, resume or remove for all projects')
  .addHelpText('after', examples('brain schedule', 'brain schedule run --project api', 'brain schedule pause --all'))
  .action(async (action: string | undefined, options, command) => {
    await run(command, schedule, { ...options, action }, ({ schedules }, styles) => {
      if (schedules.length === 0)
        remark('There is no schedule. `brain schedule` makes one for each project that has been built.');
      return schedules.map((each) => scheduleLine(each, styles)).join('\n');
    });
  });
