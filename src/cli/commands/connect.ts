import { Argument, Command } from 'commander';
import { BrainError } from '../../memory/errors.ts';
import { HOSTS } from '../../memory/sessions/hosts.ts';
import { PLAIN, type Styles } from '../../memory/wording.ts';
import { type ConnectionChange, connect } from '../../operations/connecting/connect.ts';
import { perform } from '../../operations/operation.ts';
import { Session } from '../../operations/session.ts';
import { examples, hostOf, run } from '../run.ts';
import { remark } from '../terminal.ts';

const SIGNS = { add: '+', change: '~', remove: '-' };

export function hostsArgument(): Argument {
  return new Argument('[host...]', 'by default, the agents found on this machine').choices(HOSTS);
}

function valueText(value: unknown): string {
  if (value === undefined) return '';
  const isProse = typeof value === 'string' && value.includes('\n');
  return isProse ? `:\n${value.trimEnd().replace(/^(?=.)/gm, '      ')}` : ` = ${JSON.stringify(value)}`;
}

export function describeChange({ hosts, changes }: ConnectionChange, styles: Styles): string {
  if (hosts.length === 0) remark(`No coding agent was found. Name one of ${HOSTS.join(', ')}.`);
  else if (changes.length === 0) remark(`Nothing to change for ${hosts.join(', ')}.`);
  return changes
    .flatMap(({ file, action, edits }) => [
      `${styles.title(file)} ${styles.faint(`(${action})`)}`,
      ...edits.map((edit) => `  ${SIGNS[edit.action]} ${edit.at}${valueText(edit.value)}`),
    ])
    .join('\n');
}

async function requireConsent(preview: ConnectionChange): Promise<void> {
  remark(describeChange(preview, PLAIN));
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    throw new BrainError('usage', 'Nothing was written. Add --yes to make these changes.');
  }
  const { createInterface } = await import('node:readline');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) =>
    terminal.on('close', () => resolve('')).question('Make these changes? [y/N] ', resolve),
  );
  terminal.close();
  if (!/^y(?:es)?$/i.test(answer.trim())) throw new BrainError('failure', 'Nothing was written.');
}

export const connectCommand = new Command('connect')
  .summary('give coding agents the memory, through hooks, MCP and a skill')
  .description("Add hooks, the MCP server and a skill to your coding agents' user settings.")
  .addArgument(hostsArgument())
  .option('-y, --yes', 'make the changes without asking')
  .option('--dry-run', 'only show the changes')
  .addHelpText('after', examples('brain connect', 'brain connect claude-code codex --yes', 'brain connect --dry-run'))
  .action(async (hosts: string[], { yes, dryRun }, command) => {
    const asks = !yes && !dryRun;
    if (asks) {
      const preview = await perform(connect, new Session(hostOf(command)), { hosts, dryRun: true });
      if (preview.changes.length > 0) await requireConsent(preview);
    }
    // Planned anew, since a running agent may have rewritten its settings while the question was open.
    const result = await run(command, connect, { hosts, dryRun }, (change, styles) =>
      asks && change.written ? '' : describeChange(change, styles),
    );
    if (!result.written) return;
    remark(`Connected ${result.hosts.join(', ')}. Start a new session, then check with \`brain doctor\`.`);
    for (const step of result.nextSteps) remark(step);
  });
