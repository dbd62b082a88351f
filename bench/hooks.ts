import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Item } from '../src/memory/items.ts';
import {
  BRAIN,
  brain,
  callTool,
  connectMcp,
  freshEnvironment,
  git,
  percentile,
  printTable,
  requireArguments,
  scratchFolder,
} from './support/harness.ts';
import { repositoryOfSize, sampleQuestions } from './support/large-repository.ts';

const RUNS = 40;
const [source = '', size = '81000'] = requireArguments('bench/hooks.ts LARGE_REPOSITORY [COMMITS | own]', 1);
const env = freshEnvironment();
const cwd = scratchFolder();
git(cwd, ['clone', '--quiet', size === 'own' ? source : repositoryOfSize(source, Number(size)), '.']);
git(cwd, ['remote', 'remove', 'origin']);
brain(env, 'build', '-C', cwd);
const prompts = sampleQuestions(source, RUNS + 30).map((question) => question.replace(/^[^:]*: |\?$/g, ''));
const writer = await connectMcp(env, ['-C', cwd]);
for (const text of prompts.slice(RUNS)) await callTool(writer, 'brain_remember', { text, kind: 'correction' });
await writer.close();
const anchors = brain<{ items: Item[] }>(env, 'list', '-C', cwd, '--limit', '500').items.flatMap((item) =>
  item.anchors.slice(0, 1),
);
const symbols = anchors.flatMap(({ symbol }) => symbol ?? []);
const pathAt = (run: number): string => anchors[run % anchors.length]?.path ?? '';

const tool = (tool_name: string, tool_input: object): object => ({
  hook_event_name: 'PostToolUse',
  tool_name,
  tool_input,
});
const EVENTS: Record<string, (run: number) => object> = {
  'Session start': () => ({ hook_event_name: 'SessionStart', source: 'startup' }),
  Prompt: (run) => ({ hook_event_name: 'UserPromptSubmit', prompt: prompts[run] }),
  ...(symbols.length > 0 && {
    'Prompt that names a symbol': (run) => ({
      hook_event_name: 'UserPromptSubmit',
      prompt: `Tidy \`${symbols[run % symbols.length]}\``,
    }),
  }),
  Read: (run) => tool('Read', { file_path: join(cwd, pathAt(run)) }),
  Edit: (run) => tool('Edit', { file_path: join(cwd, pathAt(run + RUNS)) }),
  Command: (run) => tool('Bash', { command: `make -j4 test TFLAGS="${run}"` }),
  'Read through the shell': (run) => tool('Bash', { command: `sed -n 1,80p ${pathAt(run + 2 * RUNS)}` }),
  'End of a turn': () => ({ hook_event_name: 'Stop', last_assistant_message: 'Done.' }),
};

function timed(args: string[], input: string): number {
  const start = performance.now();
  spawnSync(process.execPath, args, { env, input });
  return performance.now() - start;
}

/** Each hook is timed beside its own run of `node -e 0`, so both bear the same load. */
function measure(round: string): Map<string, { median: number; p95: number }> {
  const results = Object.entries(EVENTS).map(([name, eventAt]) => {
    const pairs = Array.from({ length: RUNS }, (_, run) => {
      const payload = JSON.stringify({ session_id: `${round}-${run}`, cwd, ...eventAt(run) });
      return [timed(['-e', '0'], ''), timed([BRAIN, 'hook', 'claude-code'], payload)];
    });
    const [floor, times] = [
      percentile(
        pairs.map(([node = 0]) => node),
        0.5,
      ),
      pairs.map(([, hook = 0]) => hook),
    ];
    return [name, { median: percentile(times, 0.5) / floor, p95: percentile(times, 0.95) / floor }] as const;
  });
  return new Map(results);
}

const idle = measure('idle');
const building = spawn(process.execPath, [BRAIN, 'build', '--full', '-C', cwd], { env, stdio: 'ignore' });
await once(building, 'spawn');
const busy = measure('busy');
const status = brain<{ indexed: number; building: boolean }>(env, 'status', '-C', cwd);
building.kill();
brain(env, 'build', '-C', cwd);
console.log(
  `${status.indexed} records, in times node -e 0. The build ${status.building ? 'ran throughout' : 'ended early'}.`,
);
printTable(
  [...idle].map(([Hook, { median, p95 }]) => ({
    Hook,
    Median: median,
    p95,
    'Median in a build': busy.get(Hook)?.median ?? 0,
    'p95 in a build': busy.get(Hook)?.p95 ?? 0,
  })),
);
