import { Command } from 'commander';
import { pack } from '../../operations/pack.ts';
import { examples, run } from '../run.ts';
import { remark } from '../terminal.ts';

export const packCommand = new Command('pack')
  .description('print the context pack: what a new agent should know')
  .addHelpText('after', examples('brain pack'))
  .action(async (_options, command) => {
    await run(command, pack, {}, ({ text }) => {
      if (!text) remark('The pack is empty. `brain build` and `brain remember` fill it.');
      return text;
    });
  });
