import { Command } from 'commander';
import { groupBy } from '../../memory/collections.ts';
import { grouped } from '../../memory/text.ts';
import { headline, type Styles } from '../../memory/wording.ts';
import { type Verified, verify } from '../../operations/verify.ts';
import { examples, run } from '../run.ts';
import { remark } from '../terminal.ts';

function itemText({ deep, ...item }: Verified['items'][number], styles: Styles): string {
  const cited = deep?.citations.map(({ path, line }) => `${path}:${line}`).join(', ');
  const opinion = deep ? [`The model: ${deep.verdict}. ${deep.reason}${cited && ` (${cited})`}`] : [];
  return [headline(item, styles), item.grounds, ...opinion].join('\n  ');
}

export const verifyCommand = new Command('verify')
  .summary('tell whether memories or commits still hold in the code')
  .description(
    'Check memories or any commits against the working tree. With none named, check every memory and print those that do not hold.',
  )
  .argument('[ids...]', 'ids, or commit:SHA')
  .option('--ref <rev>', 'check against this revision instead')
  .option('--deep', 'have the model read the code too')
  .addHelpText(
    'after',
    examples('brain verify', 'brain verify commit:3fa9c1e --ref v2.0', 'brain verify 8c1d42 --deep'),
  )
  .action(async (ids: string[], options, command) => {
    await run(command, verify, { ...options, ids }, ({ items }, styles) => {
      const counts = [...groupBy(items, ({ status }) => [status])].map(
        ([status, same]) => `${grouped(same.length)} ${status}`,
      );
      if (ids.length === 0)
        remark(counts.length > 0 ? `${counts.join(', ')}.` : 'There is no memory to verify. Run `brain build`.');
      const shown =
        ids.length > 0
          ? items
          : items.filter(({ status, closed }) => !closed && (status === 'stale' || status === 'superseded'));
      return shown.map((item) => itemText(item, styles)).join('\n');
    });
  });
