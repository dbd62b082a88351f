import { Command } from 'commander';
import { context } from '../../operations/context.ts';
import { examples, repeated, run } from '../run.ts';
import { describeHits } from './recall.ts';

export const contextCommand = new Command('context')
  .description('show what bears on a task, within a token budget')
  .argument('<task...>', 'the work that is about to start')
  .option('--at <path>', 'a file or folder that the task touches (repeatable)', repeated)
  .option('--budget <tokens>', 'the most tokens to print (default: 1000)')
  .addHelpText('after', examples('brain context "add retries to the webhook sender" --budget 500'))
  .action(async (words: string[], options, command) => {
    await run(command, context, { ...options, task: words.join(' ') }, describeHits);
  });
