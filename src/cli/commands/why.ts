import { Command } from 'commander';
import { explanationText, why } from '../../operations/why.ts';
import { examples, run } from '../run.ts';
import { remark } from '../terminal.ts';

export const whyCommand = new Command('why')
  .description('tell why a piece of code is as it is')
  .argument('<place>', 'PATH, PATH::SYMBOL or PATH:LINE')
  .option('--limit <n>', 'the most memories to show (default: 8)')
  .addHelpText('after', examples('brain why src/billing.ts::sendInvoice', 'brain why src/billing.ts:120'))
  .action(async (at: string, options, command) => {
    await run(command, why, { ...options, at }, (explained, styles) => {
      if (explained.note) remark(explained.note);
      return explanationText(explained, styles);
    });
  });
