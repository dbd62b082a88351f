import { join } from 'node:path';
import { toml } from '../editing/toml.ts';
import { type HostSettings, userFolder } from '../host.ts';
import { hookCommand, powershellOnWindows } from '../launch.ts';
import { hooksPart } from '../parts/hooks.ts';
import { SERVER_NAME, serverPart } from '../parts/server.ts';
import { skillPart } from '../parts/skill.ts';
import { switchedOff } from '../switches.ts';
import { APPROVAL_STEP, trustObstacles } from './codex-trust.ts';

const SWITCHES = {
  'features.hooks': false,
  'features.codex_hooks': false,
  [`mcp_servers.${SERVER_NAME}.enabled`]: false,
};

export function codex(): HostSettings {
  const folder = userFolder('CODEX_HOME', '.codex');
  const [file, config] = [join(folder, 'hooks.json'), join(folder, 'config.toml')];
  return {
    folder,
    commands: ['codex'],
    parts: [
      hooksPart({
        file,
        shape: 'grouped',
        events: {
          SessionStart: null,
          SubagentStart: null,
          UserPromptSubmit: null,
          PostToolUse: 'Bash|Edit|Write',
          Stop: null,
          PreCompact: null,
          SessionEnd: null,
        },
        handler: (launch, _event, timeout) => ({
          type: 'command',
          command: hookCommand(launch, 'codex', powershellOnWindows('login')),
          timeout,
        }),
      }),
      serverPart(config, { default_tools_approval_mode: 'approve' }, toml, 'mcp_servers'),
      skillPart(),
    ],
    nextStep: `Codex skips new and changed hooks until you trust them. ${APPROVAL_STEP}`,
    obstacles: () => [...switchedOff(config, SWITCHES, toml), ...trustObstacles(file, config)],
  };
}
