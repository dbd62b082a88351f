import { Command } from 'commander';
import type { Styles } from '../../memory/wording.ts';
import { readConfig, type SettingReport, writeConfig } from '../../operations/config.ts';
import { examples, run } from '../run.ts';

const GLOBAL = ['--global', 'for all your projects, not only this one'] as const;

function valueText({ value }: SettingReport): string {
  return String(value ?? '');
}

function describe({ settings }: { settings: SettingReport[] }, styles: Styles): string {
  const lines = settings.map(
    (each) => `${each.name} = ${valueText(each)} ${styles.faint(`(${each.from}) # ${each.description}`)}`,
  );
  return lines.join('\n');
}

export const configCommand = new Command('config')
  .summary('read and write settings')
  .description("Read and write settings. A variable overrides a project's setting, which overrides a global one.")
  .addHelpText(
    'after',
    examples('brain config', 'brain config set ignore "drafts/,*.secret.md"', 'brain config unset ignore'),
  );

configCommand
  .command('list', { isDefault: true })
  .description('show every setting and where it comes from')
  .action(async (_options, command) => {
    await run(command, readConfig, {}, describe);
  });

configCommand
  .command('get <name>')
  .description('print one value')
  .action(async (name: string, _options, command) => {
    await run(command, readConfig, { name }, ({ settings }) => settings.map(valueText).join());
  });

configCommand
  .command('set <name> <value>')
  .description('change a setting')
  .option(...GLOBAL)
  .action(async (name: string, value: string, options, command) => {
    await run(command, writeConfig, { ...options, name, value }, describe);
  });

configCommand
  .command('unset <name>')
  .description('return a setting to its default')
  .option(...GLOBAL)
  .action(async (name: string, options, command) => {
    await run(command, writeConfig, { ...options, name, value: null }, describe);
  });
