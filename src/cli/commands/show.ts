import { Command } from 'commander';
import { DEPTHS, detailsText } from '../../memory/details.ts';
import { show } from '../../operations/show.ts';
import { examples, run } from '../run.ts';

export const showCommand = new Command('show')
  .description('open a hit, down to its raw sources')
  .argument('<id>', 'an id or a unique prefix of one, or a reference such as commit:1a2b3c4')
  .option('--depth <depth>', `${DEPTHS.join(', ')} (default: full)`)
  .addHelpText('after', examples('brain show 3fa9c1', 'brain show 3fa9c1 --depth trace'))
  .action(async (id: string, options, command) => {
    await run(command, show, { ...options, id }, (details, styles) => detailsText(details, details.depth, styles));
  });
