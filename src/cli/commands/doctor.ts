import { Command } from 'commander';
import type { Styles } from '../../memory/wording.ts';
import type { Checkup } from '../../operations/connecting/checkup.ts';
import { doctor } from '../../operations/connecting/doctor.ts';
import { examples, run } from '../run.ts';
import { hostsArgument } from './connect.ts';

function checkupText({ host, name, status, detail }: Checkup, styles: Styles): string {
  const style = status === 'problem' ? styles.warning : styles.faint;
  return `${style(status.padEnd(8))} ${styles.title(host ? `${host} ${name}` : name)}: ${detail}`;
}

export const doctorCommand = new Command('doctor')
  .summary('check that the memory reaches your coding agents')
  .description("Check git, the store, and each agent's hooks, MCP server and skill. Exits with 1 on a problem.")
  .addArgument(hostsArgument())
  .addHelpText('after', examples('brain doctor', 'brain doctor codex --json'))
  .action(async (hosts: string[], _options, command) => {
    const { healthy } = await run(command, doctor, { hosts }, ({ checks }, styles) =>
      checks.map((check) => checkupText(check, styles)).join('\n'),
    );
    if (!healthy) process.exitCode = 1;
  });
