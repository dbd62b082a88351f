import type { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { Item } from '../src/memory/items.ts';
import { brain, callTool, connectMcp, freshEnvironment, printTable } from './support/harness.ts';

const WRITERS = 8;
const KILLS = 50;
const env = freshEnvironment();
const project = ['--project', 'durability'];
const acknowledged: string[] = [];
let [kills, refusals] = [0, 0];

/** Writes without pause, so that the kill always meets a write. */
async function writeUntilKilled(life: number): Promise<void> {
  const client = await connectMcp(env, project);
  const { pid } = client.transport as StdioClientTransport;
  let isKilled = false;
  for (let note = 0; client.transport; note++) {
    const text = `Note ${note} of process ${life}`;
    try {
      await callTool(client, 'brain_remember', { text });
      acknowledged.push(text);
    } catch {
      if (!isKilled) refusals++;
    }
    if (note === 0 && pid) setTimeout(() => (isKilled = process.kill(pid, 'SIGKILL')), 20 + ((life * 137) % 400));
  }
}

await Promise.all(
  Array.from({ length: WRITERS }, async () => {
    while (kills < KILLS) await writeUntilKilled(kills++);
  }),
);
const stored = new Set(brain<{ items: Item[] }>(env, 'list', ...project).items.map(({ text }) => text));
printTable([
  {
    Writers: WRITERS,
    Kills: kills,
    Acknowledged: acknowledged.length,
    Lost: acknowledged.filter((text) => !stored.has(text)).length,
    Errors: refusals,
  },
]);
