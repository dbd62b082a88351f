import { Command } from 'commander';
import { unique } from '../../memory/collections.ts';
import { shortRef, withoutPart } from '../../memory/sources/names.ts';
import type { Purged } from '../../operations/asserting/purge.ts';
import { forget } from '../../operations/forget.ts';
import { examples, run } from '../run.ts';

function describe({ forgotten }: { forgotten: Purged }): string {
  const refs = unique(forgotten.sources.map((ref) => shortRef(withoutPart(ref))));
  const parts = [
    ...forgotten.memories.map((id) => `[${id}]`),
    ...(refs.length > 0 ? [`what it held of ${refs.join(', ')}`] : []),
  ];
  return `Forgot ${forgotten.memories.length > 0 ? parts.join(' and ') : refs.join(', ')}.`;
}

export const forgetCommand = new Command('forget')
  .summary('delete a memory or source for good')
  .description('Delete a memory or source, so that no later build brings it back. The repository is not changed.')
  .argument('<id>', 'an id, or a reference such as doc:docs/plan.md or commit:1a2b3c4')
  .option('--source', 'purge the whole source and all that derives from it, not only one passage')
  .addHelpText('after', examples('brain forget 3fa9c1', 'brain forget --source doc:docs/plan.md'))
  .action(async (id: string, options, command) => {
    await run(command, forget, { ...options, id }, describe);
  });
