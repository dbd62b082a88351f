import { Argument, Command } from 'commander';
import { HOSTS } from '../../memory/sessions/hosts.ts';

/** The launcher gives it. It comes this way only if an option stands before the command. */
declare const runHookBundle: () => void;

export const hookCommand = new Command('hook')
  .summary("answer an agent's hook event")
  .description(
    "Read a hook's event from standard input, and print what the agent should be told. `brain connect` installs it.",
  )
  .addArgument(new Argument('<host>').choices(HOSTS))
  .option('--event <name>', 'the event, for a host that does not name it')
  .action(() => runHookBundle());
