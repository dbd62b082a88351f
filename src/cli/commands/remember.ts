import { text as readText } from 'node:stream/consumers';
import { Command } from 'commander';
import { MEMORY_KINDS } from '../../memory/records.ts';
import { headline } from '../../memory/wording.ts';
import { remember } from '../../operations/remember.ts';
import { examples, repeated, run } from '../run.ts';

export const rememberCommand = new Command('remember')
  .summary('keep a decision, correction, fact, lesson or thread')
  .description('Keep something that the history does not say. The same text is stored once.')
  .argument('<text...>', 'what to keep, with its reason; - reads standard input')
  .option('--kind <kind>', `${MEMORY_KINDS.join(', ')} (default: fact)`)
  .option('--at <anchor>', 'the folder, glob, file or file::Symbol that it is about (repeatable)', repeated)
  .option('--tag <tag>', 'a tag (repeatable)', repeated)
  .option('--importance <n>', 'from 1 to 5 (default: 3, and 4 for a correction)')
  .addHelpText(
    'after',
    examples(
      'brain remember "Use pnpm, because npm breaks the workspace links" --kind decision',
      'brain remember "Amounts are in cents" --at src/billing --tag money',
    ),
  )
  .action(async (words: string[], options, command) => {
    const typed = words.join(' ');
    const input = { ...options, tags: options.tag, text: typed === '-' ? await readText(process.stdin) : typed };
    await run(
      command,
      remember,
      input,
      (item, styles) => `${item.created ? 'Remembered' : 'Already known:'} ${headline(item, styles)}`,
    );
  });
