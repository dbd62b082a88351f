import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { valueAt } from './editing/draft.ts';
import { listAt } from './editing/json.ts';
import { type Launch, serverArguments } from './launch.ts';

// Written out, as the SDK's client would add to the bundle that every hook loads.
const HANDSHAKE = [
  {
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'brain doctor', version: '1' } },
  },
  { method: 'notifications/initialized' },
  { id: 2, method: 'tools/list' },
];

/** Starts the MCP server as a host would, and returns the names of its tools. */
export async function listServerTools(launch: Launch): Promise<string[]> {
  const running = promisify(execFile)(launch.node, serverArguments(launch), { timeout: 15_000, windowsHide: true });
  const requests = HANDSHAKE.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  // If it stops before it has read them, its exit tells why.
  running.child.stdin?.on('error', () => undefined).end(requests.join(''));
  const answers = (await running).stdout.split('\n').filter(Boolean);
  const tools = answers.flatMap((line) => listAt(JSON.parse(line), ['result', 'tools']));
  return tools.map((tool) => String(valueAt(tool, ['name'])));
}
