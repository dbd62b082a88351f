import { Command } from 'commander';
import { restore } from '../../operations/restore.ts';
import { describeAmended } from '../amended.ts';
import { examples, run } from '../run.ts';

export const restoreCommand = new Command('restore')
  .summary('undo a change of status')
  .description("Undo a supersession, a closing or a stale status, or turn down an agent's proposal.")
  .argument('<id>', 'the id of the memory')
  .addHelpText('after', examples('brain restore 3fa9c1'))
  .action(async (id: string, _options, command) => {
    await run(command, restore, { id }, describeAmended);
  });
