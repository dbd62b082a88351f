import { homedir } from 'node:os';
import { join } from 'node:path';
import type { HostSettings } from '../host.ts';
import { hookCommand, powershellOnWindows } from '../launch.ts';
import { hooksPart } from '../parts/hooks.ts';
import { serverPart } from '../parts/server.ts';
import { skillPart } from '../parts/skill.ts';

export function cursor(): HostSettings {
  const folder = join(homedir(), '.cursor');
  return {
    folder,
    commands: ['cursor', 'cursor-agent'],
    parts: [
      hooksPart({
        file: join(folder, 'hooks.json'),
        shape: 'flat',
        events: {
          sessionStart: null,
          beforeSubmitPrompt: null,
          postToolUse: null,
          postToolUseFailure: null,
          subagentStart: null,
          preCompact: null,
          afterAgentResponse: null,
          sessionEnd: null,
        },
        handler: (launch, _event, timeout) => ({
          command: hookCommand(launch, 'cursor', powershellOnWindows('posix')),
          timeout,
        }),
      }),
      serverPart(join(folder, 'mcp.json'), { type: 'stdio' }),
      skillPart(),
    ],
    obstacles: () => [],
  };
}
