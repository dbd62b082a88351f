import { Command } from 'commander';
import { ask } from '../../operations/ask.ts';
import { hitsText } from '../../operations/recall.ts';
import { examples, run } from '../run.ts';
import { remark } from '../terminal.ts';

export const askCommand = new Command('ask')
  .summary('answer a question from the memory, with citations')
  .description('Answer a question from what recall finds, with citations. With no model, print the best evidence.')
  .argument('<question...>', 'the question')
  .addHelpText('after', examples('brain ask "Why do we use JWT?"'))
  .action(async (words: string[], _options, command) => {
    await run(command, ask, { question: words.join(' ') }, ({ answer, hits, note }, styles) => {
      // The answer itself has been printed as it came.
      if (answer !== null) process.stdout.write(hits.length > 0 ? '\n\n' : '\n');
      if (note) remark(note);
      return hitsText(hits, styles);
    });
  });
