import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { isDeepStrictEqual, promisify } from 'node:util';
import type { Item } from '../src/memory/items.ts';
import { startWorker } from '../test/stack/support/worker.ts';
import {
  BRAIN,
  brain,
  type Environment,
  freshEnvironment,
  percentile,
  printTable,
  requireArguments,
  time,
} from './support/harness.ts';
import { rankOfGold, readQuestionSets } from './support/questions.ts';
import { newProject, teamVariables } from './support/team.ts';

const [data = '', clones = ''] = requireArguments('bench/team.ts WHY_DATA FOLDER_OF_CLONES', 2);
const variables = teamVariables();
const sets = readQuestionSets(data);

function build(env: Environment, here: string[]): Promise<number> {
  return time(() => promisify(execFile)(process.execPath, [BRAIN, 'build', ...here], { env }));
}

const worker = await startWorker(variables);
const rows = [];
for (const { name, commit, questions } of sets) {
  const measured = [];
  for (const chosen of [{}, variables]) {
    const env = freshEnvironment(chosen);
    const projects = [1, 2, 3].map(() => newProject(join(clones, name), commit));
    const times = [];
    for (const project of projects) times.push(await build(env, project));
    const [here = []] = projects;
    const ranks = questions.map((each) =>
      rankOfGold(each, brain<{ hits: Item[] }>(env, 'recall', ...here, '--', each.question).hits),
    );
    const hits = ranks.filter((rank) => rank <= 8).length / ranks.length;
    measured.push({ ms: percentile(times, 0.5), hits, items: brain(env, 'list', '--all', ...here) });
  }
  const [embedded, team] = measured;
  if (!embedded || !team) continue;
  rows.push({
    Repository: name,
    'Embedded build, s': embedded.ms / 1000,
    'Team build, times that': team.ms / embedded.ms,
    'Same memories': isDeepStrictEqual(embedded.items, team.items) ? 'yes' : 'no',
    'Embedded hit@8': embedded.hits.toFixed(3),
    'Team hit@8': team.hits.toFixed(3),
  });
}
printTable(rows);
await worker.stop();

const sharing = [];
for (const count of [1, 2]) {
  const queue = { ...variables, BRAIN_TEMPORAL_TASK_QUEUE: `bench-${randomUUID()}` };
  const workers = await Promise.all(Array.from({ length: count }, () => startWorker(queue, ['--verbose'])));
  const projects = [...sets, ...sets].map(({ name, commit }) => newProject(join(clones, name), commit));
  const ms = await time(() => Promise.all(projects.map((project) => build(freshEnvironment(queue), project))));
  const batches = workers.map((each) => each.log().match(/ took /g)?.length ?? 0);
  sharing.push({
    Workers: count,
    Projects: projects.length,
    Seconds: ms / 1000,
    'Batches of each worker': batches.join(', '),
  });
  await Promise.all(workers.map((each) => each.stop()));
}
printTable(sharing);
