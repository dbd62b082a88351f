import { Command, Option } from 'commander';
import { disconnect } from '../../operations/connecting/connect.ts';
import { examples, run } from '../run.ts';
import { describeChange, hostsArgument } from './connect.ts';

export const disconnectCommand = new Command('disconnect')
  .summary('undo connect')
  .description("Remove what `brain connect` added to your coding agents' settings. The memory stays.")
  .addArgument(hostsArgument())
  .option('--dry-run', 'only show the changes')
  // It never asks, but a script may pass what it passes to `connect`.
  .addOption(new Option('-y, --yes').hideHelp())
  .addHelpText('after', examples('brain disconnect', 'brain disconnect codex'))
  .action(async (hosts: string[], { dryRun }, command) => {
    await run(command, disconnect, { hosts, dryRun }, describeChange);
  });
