import { Command } from 'commander';
import { plural } from '../../memory/text.ts';
import { reindex } from '../../operations/reindex.ts';
import { examples, run } from '../run.ts';

export const reindexCommand = new Command('reindex')
  .description('rebuild the search index from the store')
  .addHelpText('after', examples('brain reindex'))
  .action(async (_options, command) => {
    await run(command, reindex, {}, ({ indexed }) => `Indexed ${plural(indexed, 'record')}.`);
  });
