import { text as readText } from 'node:stream/consumers';
import { Command } from 'commander';
import { CONDITION_FORMS } from '../../memory/conditions/condition.ts';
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
  .option(
    '--premise <condition>',
    'why it is needed: when this is false, it is no longer needed (repeatable)',
    repeated,
  )
  .option('--rule <condition>', 'what it demands: when this is false, it is violated (repeatable)', repeated)
  .option('--tag <tag>', 'a tag (repeatable)', repeated)
  .option('--importance <n>', 'from 1 to 5 (default: 3, and 4 for a correction)')
  .addHelpText('after', `\nConditions:\n${CONDITION_FORMS.map((form) => `  ${form}`).join('\n')}`)
  .addHelpText(
    'after',
    examples(
      'brain remember "Use pnpm, because npm breaks the workspace links" --kind decision',
      'brain remember "Amounts are in cents" --at src/billing --tag money',
      'brain remember "Pinned, as v2 drops headers" --premise "dependency got@1"',
      'brain remember "Log through the logger" --rule "absent console.log in src"',
    ),
  )
  .action(async (words: string[], options, command) => {
    const typed = words.join(' ');
    const input = {
      ...options,
      tags: options.tag,
      premises: options.premise,
      rules: options.rule,
      text: typed === '-' ? await readText(process.stdin) : typed,
    };
    await run(
      command,
      remember,
      input,
      (item, styles) => `${item.created ? 'Remembered' : 'Already known:'} ${headline(item, styles)}`,
    );
  });
