import type { HostName } from '../../../memory/sessions/hosts.ts';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { geminiCli } from './gemini-cli.ts';
import type { HostReader } from './host-reader.ts';

export const READERS: ReadonlyMap<HostName, HostReader> = new Map([
  ['claude-code', claudeCode],
  ['codex', codex],
  ['gemini-cli', geminiCli],
  ['copilot', copilot],
]);
