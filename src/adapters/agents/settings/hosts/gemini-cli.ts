import { join } from 'node:path';
import { type HostSettings, userFolder } from '../host.ts';
import { hookCommand, powershellOnWindows } from '../launch.ts';
import { hooksPart } from '../parts/hooks.ts';
import { SERVER_NAME, serverPart } from '../parts/server.ts';
import { skillPart } from '../parts/skill.ts';
import { switchedOff } from '../switches.ts';

const HOOK_NAME = 'project-brain';

export function geminiCli(): HostSettings {
  // The variable stands for the home folder, not for `.gemini`.
  const home = userFolder('GEMINI_CLI_HOME', '');
  const folder = join(home, '.gemini');
  const file = join(folder, 'settings.json');
  return {
    folder,
    commands: ['gemini'],
    parts: [
      hooksPart({
        file,
        shape: 'grouped',
        events: {
          SessionStart: null,
          BeforeAgent: null,
          AfterTool: 'read_file|read_many_files|replace|write_file|run_shell_command',
          AfterAgent: null,
          SessionEnd: null,
        },
        handler: (launch, _event, seconds) => ({
          name: HOOK_NAME,
          type: 'command',
          command: hookCommand(launch, 'gemini-cli', powershellOnWindows('posix')),
          timeout: seconds * 1000,
        }),
      }),
      // Without `trust`, a headless run hides the tools.
      serverPart(file, { trust: true }),
      skillPart(join(home, '.agents')),
    ],
    obstacles: () =>
      switchedOff(file, {
        'hooksConfig.enabled': false,
        'hooksConfig.disabled': HOOK_NAME,
        'mcp.excluded': SERVER_NAME,
      }),
  };
}
