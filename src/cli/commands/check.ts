import { Command, Option } from 'commander';
import { findingAnnotation, findingText } from '../../memory/findings.ts';
import { check } from '../../operations/check.ts';
import { examples, run } from '../run.ts';
import { remark } from '../terminal.ts';

export const checkCommand = new Command('check')
  .summary('tell which decisions a change undoes, and which rules it breaks')
  .description(
    'Hold a change against the memory, and instruction files against the code. Exits with 1 if anything is found.',
  )
  .option('--base <rev>', 'what the change is compared with (default: the default branch)')
  .addOption(
    new Option('--format <format>', 'github prints annotations for GitHub Actions')
      .choices(['text', 'json', 'github'])
      .default('text'),
  )
  .addHelpText('after', examples('brain check', 'brain check --base origin/main --format github'))
  .action(async ({ base, format }, command) => {
    if (format === 'json') command.parent?.setOptionValue('json', true);
    const { findings } = await run(command, check, { base }, (checked, styles) => {
      if (checked.findings.length === 0) remark(`Nothing found in the changes since ${checked.base.slice(0, 10)}.`);
      return checked.findings
        .map((finding) => (format === 'github' ? findingAnnotation(finding) : findingText(finding, styles)))
        .join('\n');
    });
    if (findings.length > 0) process.exitCode = 1;
  });
