import { Command } from 'commander';
import * as z from 'zod/mini';
import { wholeNumber } from '../../operations/fields.ts';
import { parseInput } from '../../operations/operation.ts';
import { withTemporalPackages } from '../../workers/temporal/connection.ts';
import { examples } from '../run.ts';
import { remark } from '../terminal.ts';

export const workerCommand = new Command('worker')
  .summary('run the builds of a team deployment')
  .description(
    "Run the builds of a team deployment's projects, until stopped. It keeps a mirror of each repository in BRAIN_HOME.",
  )
  .option('--concurrency <n>', 'the most batches to work on at once', '4')
  .option('--verbose', 'log each batch, and not only what goes wrong')
  .addHelpText('after', examples('brain worker', 'brain worker --concurrency 8'))
  .action(async (options) => {
    const { concurrency } = parseInput(z.object({ concurrency: wholeNumber(1, 200) }), options);
    const { runWorker } = await withTemporalPackages(() => import('../../workers/temporal/worker.ts'));
    await runWorker({ concurrency, verbose: options.verbose === true, log: remark });
  });
