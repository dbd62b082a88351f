import { join } from 'node:path';
import { type HostSettings, userFolder } from '../host.ts';
import { hookCommand } from '../launch.ts';
import { hooksPart } from '../parts/hooks.ts';
import { permissionPart, SERVER_RULE } from '../parts/permission.ts';
import { serverPart } from '../parts/server.ts';
import { skillPart } from '../parts/skill.ts';
import { switchedOff } from '../switches.ts';

export function claudeCode(): HostSettings {
  const folder = userFolder('CLAUDE_CONFIG_DIR', '.claude');
  const file = join(folder, 'settings.json');
  return {
    folder,
    commands: ['claude'],
    parts: [
      permissionPart(file),
      hooksPart({
        file,
        shape: 'grouped',
        events: {
          SessionStart: null,
          SubagentStart: null,
          UserPromptSubmit: null,
          PostToolUse: 'Read|Edit|Write|MultiEdit|NotebookEdit|Bash',
          PostToolUseFailure: 'Bash',
          Stop: null,
          PreCompact: null,
          SessionEnd: null,
        },
        // On Windows, it runs hooks in Git Bash.
        handler: (launch, _event, timeout) => ({
          type: 'command',
          command: hookCommand(launch, 'claude-code', 'posix'),
          timeout,
        }),
      }),
      // Without `alwaysLoad`, the model sees only the names of the tools.
      serverPart(join(userFolder('CLAUDE_CONFIG_DIR', ''), '.claude.json'), { type: 'stdio', alwaysLoad: true }),
      skillPart(folder),
    ],
    obstacles: () => switchedOff(file, { disableAllHooks: true, 'permissions.deny': SERVER_RULE }),
  };
}
