import { startWorker } from '../test/stack/support/worker.ts';
import {
  BRAIN,
  brain,
  callTool,
  connectMcp,
  freshEnvironment,
  medianOf,
  memoryProbe,
  nodeStart,
  percentile,
  printTable,
  requireArguments,
  time,
  timeCommand,
} from './support/harness.ts';
import { repositoryOfSize, sampleQuestions } from './support/large-repository.ts';
import { newProject, teamVariables } from './support/team.ts';

const [source = '', deployment] = requireArguments('bench/scale.ts LARGE_REPOSITORY [team]', 1);
const questions = sampleQuestions(source, 300);
const floor = nodeStart();

const variables = deployment === 'team' ? teamVariables() : {};
const worker = deployment === 'team' ? await startWorker(variables) : null;

const rows = [];
for (const commits of [750, 81_000]) {
  const env = freshEnvironment(variables);
  const here = newProject(repositoryOfSize(source, commits), 'main');
  const built = timeCommand(env, process.execPath, [BRAIN, 'build', ...here]);
  const records = brain<{ indexed: number }>(env, 'status', ...here).indexed;
  const probe = memoryProbe();
  const client = await connectMcp(env, here, probe.options);
  const [recalls, writes]: [number[], number[]] = [[], []];
  for (const query of questions) recalls.push(await time(() => callTool(client, 'brain_recall', { query })));
  await client.close();
  const writer = await connectMcp(env, here);
  for (const text of questions.slice(0, 100))
    writes.push(await time(() => callTool(writer, 'brain_remember', { text })));
  await writer.close();
  const command = (...args: string[]): number =>
    medianOf(5, () => timeCommand(env, process.execPath, [BRAIN, ...args, ...here])) / floor;
  rows.push({
    Records: records,
    'Build, s': built / 1000,
    'MCP recall p50, ms': percentile(recalls, 0.5),
    'MCP recall p95, ms': percentile(recalls, 0.95),
    'MCP remember p50, ms': percentile(writes, 0.5),
    'Peak MB of recall': probe.peak(),
    'CLI recall, times node -e 0': command('recall', questions[0] ?? ''),
    'CLI pack': command('pack'),
    'CLI status': command('status'),
  });
}
printTable(rows);
await worker?.stop();
