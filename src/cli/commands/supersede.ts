import { Command } from 'commander';
import { supersede } from '../../operations/supersede.ts';
import { describeAmended } from '../amended.ts';
import { examples, run } from '../run.ts';

export const supersedeCommand = new Command('supersede')
  .description('mark a memory as replaced by another')
  .argument('<old>', 'the id of the memory that no longer holds')
  .requiredOption('--by <new>', 'the id of the memory that replaces it')
  .option('--note <text>', 'why')
  .addHelpText('after', examples('brain supersede 3fa9c1 --by 7be204'))
  .action(async (id: string, options, command) => {
    await run(command, supersede, { ...options, id }, describeAmended);
  });
