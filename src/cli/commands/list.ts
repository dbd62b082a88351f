import { Command } from 'commander';
import { MEMORY_KINDS, STATUSES } from '../../memory/records.ts';
import { headline } from '../../memory/wording.ts';
import { list } from '../../operations/list.ts';
import { examples, run } from '../run.ts';
import { remark } from '../terminal.ts';

export const listCommand = new Command('list')
  .description('list memories, newest first')
  .option('--kind <kind>', MEMORY_KINDS.join(', '))
  .option('--status <status>', STATUSES.join(', '))
  .option('--tag <tag>', 'only those with this tag')
  .option('--all', 'include superseded and doubted memories, and closed threads')
  .option('--limit <n>', 'the most to show')
  .addHelpText('after', examples('brain list --kind decision --limit 20', 'brain list --status stale'))
  .action(async (options, command) => {
    await run(command, list, options, ({ items }, styles) => {
      if (items.length === 0) remark('No memories match. `brain build` and `brain remember` add them.');
      return items.map((item) => headline(item, styles)).join('\n');
    });
  });
