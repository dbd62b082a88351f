import { Command } from 'commander';
import { close } from '../../operations/close.ts';
import { describeAmended } from '../amended.ts';
import { examples, run } from '../run.ts';

export const closeCommand = new Command('close')
  .description('close a followup or handoff')
  .argument('<id>', 'the id of the thread')
  .option('--note <text>', 'how it ended')
  .addHelpText('after', examples('brain close 3fa9c1 --note "fixed in 2.1"'))
  .action(async (id: string, options, command) => {
    await run(command, close, { ...options, id }, describeAmended);
  });
