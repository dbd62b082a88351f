import { Command } from 'commander';
import type { Styles } from '../../memory/wording.ts';
import { hitsText, type Recalled, recall } from '../../operations/recall.ts';
import { examples, repeated, run } from '../run.ts';
import { remark } from '../terminal.ts';

export function describeHits({ hits, note }: Recalled, styles: Styles): string {
  if (note) remark(note);
  return hitsText(hits, styles);
}

export const recallCommand = new Command('recall')
  .summary('find decisions and sources')
  .description('Find decisions and raw sources. With no query, show the kept memories and open threads.')
  .argument('[query...]', 'a question or some words')
  .option('--at <path>', 'put the memories about this file or folder first (repeatable)', repeated)
  .option('--limit <n>', 'the most hits to show (default: 8)')
  .addHelpText(
    'after',
    examples('brain recall "why do we pin the parser?"', 'brain recall --at src/billing.ts', 'brain recall'),
  )
  .action(async (words: string[], options, command) => {
    await run(command, recall, { ...options, query: words.join(' ') }, describeHits);
  });
