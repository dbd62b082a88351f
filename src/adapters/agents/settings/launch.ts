import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { HostName } from '../../../memory/sessions/hosts.ts';
import { brainHome } from '../../home.ts';

/** How a host starts us. It is all spelled out, as a host may pass on another environment, or none. */
export interface Launch {
  node: string;
  script: string;
  home: string;
}

/** `login` is the user's own shell, which may be fish. */
export type Shell = 'posix' | 'login' | 'powershell';

export function powershellOnWindows(otherwise: Shell): Shell {
  return process.platform === 'win32' ? 'powershell' : otherwise;
}

export function currentLaunch(): Launch {
  return { node: process.execPath, script: realpathSync(join(__dirname, 'brain.js')), home: brainHome() };
}

interface Quoting {
  quote(path: string): string;
  unquote(word: string): string;
  /** Exits with 0 even if Node or the script is gone, since some hosts block the prompt otherwise. */
  guard(command: string): string;
}

const LOGIN: Quoting = {
  // Gemini CLI expands $NAME in its settings before a shell sees it, so the quotes are closed after each `$`.
  quote: (path) => `'${path.replace(/['$]/g, (mark) => (mark === '$' ? "$''" : "'\\''"))}'`,
  unquote: (word) => word.replace(/'([^']*)'|\\(')/g, '$1$2'),
  guard: (command) => `${command} 2>/dev/null || true`,
};

const SHELLS: Record<Shell, Quoting> = {
  login: LOGIN,
  // Cursor appends the event as a here-document, also to Claude Code's hooks. Without braces, `true` would get it.
  posix: { ...LOGIN, guard: (command) => `{ ${LOGIN.guard(command)}; }` },
  powershell: {
    // PowerShell takes typographic quotes for plain ones.
    quote: (path) => `'${path.replace(/['‘’‚‛]/g, '$&$&')}'`,
    unquote: (word) => word.slice(1, -1).replace(/(['‘’‚‛])\1/g, '$1'),
    guard: (command) => `& ${command}; exit 0`,
  },
};

/** Codex's trust is in this very text: any change to it makes every user approve the hooks again. */
export function hookCommand(launch: Launch, host: HostName, shell: Shell, ...more: string[]): string {
  const { quote, guard } = SHELLS[shell];
  // Git Bash and PowerShell both take forward slashes.
  const word = (path: string): string => quote(process.platform === 'win32' ? path.replaceAll('\\', '/') : path);
  return guard([word(launch.node), word(launch.script), 'hook', host, '--home', word(launch.home), ...more].join(' '));
}

const WORD = String.raw`((?:'[^']*'|\\')+)`;
const HOOK_COMMAND = new RegExp(`^(?:(& )|[{] )?${WORD} ${WORD} hook [a-z-]+ --home ${WORD}`);

/** Null for a command that is not ours. */
export function parseHookCommand(command: unknown): Launch | null {
  const [, callOperator, ...words] = (typeof command === 'string' && HOOK_COMMAND.exec(command)) || [];
  const [node, script, home] = words.map(SHELLS[callOperator ? 'powershell' : 'posix'].unquote);
  return node && script?.endsWith('brain.js') && home ? { node, script, home } : null;
}

export function serverArguments({ script, home }: Launch): string[] {
  return [script, 'mcp', '--home', home];
}
