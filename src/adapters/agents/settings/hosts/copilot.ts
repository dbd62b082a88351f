import { join } from 'node:path';
import { type HostSettings, userFolder } from '../host.ts';
import { hookCommand } from '../launch.ts';
import { hooksPart } from '../parts/hooks.ts';
import { serverPart } from '../parts/server.ts';
import { skillPart } from '../parts/skill.ts';
import { switchedOff } from '../switches.ts';

export function copilot(): HostSettings {
  const folder = userFolder('COPILOT_HOME', '.copilot');
  const file = join(folder, 'hooks', 'project-brain.json');
  return {
    folder,
    commands: ['copilot'],
    parts: [
      hooksPart({
        file,
        shape: 'flat',
        events: {
          sessionStart: null,
          subagentStart: null,
          userPromptSubmitted: null,
          postToolUse: null,
          postToolUseFailure: null,
          agentStop: null,
          preCompact: null,
          sessionEnd: null,
        },
        // Its payloads do not name the event.
        handler: (launch, event, timeoutSec) => ({
          type: 'command',
          bash: hookCommand(launch, 'copilot', 'posix', '--event', event),
          powershell: hookCommand(launch, 'copilot', 'powershell', '--event', event),
          timeoutSec,
        }),
      }),
      serverPart(join(folder, 'mcp-config.json'), { type: 'local', tools: ['*'] }),
      skillPart(),
    ],
    obstacles: () =>
      [file, join(folder, 'settings.json'), join(folder, 'config.json')].flatMap((settings) =>
        switchedOff(settings, { disableAllHooks: true }),
      ),
  };
}
