import { Command } from 'commander';
import { description, version } from '../../package.json';
import { useHome } from '../operations/home.ts';
import { askCommand } from './commands/ask.ts';
import { buildCommand } from './commands/build.ts';
import { checkCommand } from './commands/check.ts';
import { closeCommand } from './commands/close.ts';
import { configCommand } from './commands/config.ts';
import { connectionCommands } from './commands/connection.ts';
import { contextCommand } from './commands/context.ts';
import { forgetCommand } from './commands/forget.ts';
import { hookCommand } from './commands/hook.ts';
import { listCommand } from './commands/list.ts';
import { mcpCommand } from './commands/mcp.ts';
import { packCommand } from './commands/pack.ts';
import { projectCommand } from './commands/project.ts';
import { recallCommand } from './commands/recall.ts';
import { reindexCommand } from './commands/reindex.ts';
import { rememberCommand } from './commands/remember.ts';
import { restoreCommand } from './commands/restore.ts';
import { reviewCommand } from './commands/review.ts';
import { scheduleCommand } from './commands/schedule.ts';
import { sessionsCommand } from './commands/sessions.ts';
import { showCommand } from './commands/show.ts';
import { statusCommand } from './commands/status.ts';
import { supersedeCommand } from './commands/supersede.ts';
import { verifyCommand } from './commands/verify.ts';
import { whyCommand } from './commands/why.ts';
import { workerCommand } from './commands/worker.ts';
import { examples } from './run.ts';

const COMMANDS = [
  buildCommand,
  recallCommand,
  whyCommand,
  verifyCommand,
  checkCommand,
  askCommand,
  contextCommand,
  showCommand,
  packCommand,
  rememberCommand,
  listCommand,
  supersedeCommand,
  closeCommand,
  restoreCommand,
  forgetCommand,
  reviewCommand,
  sessionsCommand,
  ...connectionCommands,
  statusCommand,
  configCommand,
  projectCommand,
  reindexCommand,
  mcpCommand,
  hookCommand,
  workerCommand,
  scheduleCommand,
];

/** Errors are thrown, so that the entry point alone picks the exit code. */
function configure(command: Command): Command {
  command
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help for usage and examples.');
  command.commands.forEach(configure);
  return command;
}

export function createProgram(): Command {
  const program = new Command('brain')
    .description(description)
    .version(version)
    .option('-C <dir>', 'run as if started in this folder')
    .option('--project <name>', "use this project instead of the folder's own")
    .option('--home <dir>', 'use this data folder, embedded, whatever the environment says')
    .option('--json', 'print the result as JSON')
    .on('option:home', useHome)
    .addHelpText(
      'after',
      examples('brain build', 'brain recall "why do we use SQLite?"', 'brain show 3fa9c1 --depth trace'),
    );
  for (const command of COMMANDS) program.addCommand(command);
  return configure(program);
}
