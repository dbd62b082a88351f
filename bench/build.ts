import { basename } from 'node:path';
import type { Item } from '../src/memory/items.ts';
import {
  BRAIN,
  brain,
  freshEnvironment,
  git,
  medianOf,
  memoryProbe,
  nodeStart,
  percentile,
  printTable,
  requireArguments,
  timeCommand,
} from './support/harness.ts';

const RUNS = 3;
const repositories = requireArguments('bench/build.ts REPOSITORY...', 1);
const floor = nodeStart();

printTable(
  repositories.map((repository) => {
    let env = freshEnvironment();
    const probe = memoryProbe();
    const log = medianOf(RUNS, () => timeCommand(env, 'git', ['-C', repository, 'log', '-p', '-U0']));
    const full = medianOf(RUNS, () => {
      env = freshEnvironment();
      return timeCommand(env, process.execPath, [...probe.options, BRAIN, 'build', '-C', repository]);
    });
    const again = medianOf(5, () => timeCommand(env, process.execPath, [BRAIN, 'build', '-C', repository]));
    const newest = brain<{ items: Item[] }>(env, 'list', '-C', repository)
      .items.flatMap(({ anchors }) => anchors)
      .find(({ symbol }) => symbol);
    const place = `${newest?.path}::${newest?.symbol}`;
    const why = medianOf(5, () => timeCommand(env, process.execPath, [BRAIN, 'why', place, '-C', repository]));
    const behind = freshEnvironment();
    brain(behind, 'build', '--ref', 'HEAD~3', '-C', repository);
    const steps = ['HEAD~2', 'HEAD~1', 'HEAD'].map((ref) =>
      timeCommand(behind, process.execPath, [BRAIN, 'build', '--ref', ref, '-C', repository]),
    );
    return {
      Repository: basename(repository),
      Commits: Number(git(repository, ['rev-list', '--count', '--no-merges', 'HEAD'])),
      'git log, s': log / 1000,
      'Build, s': full / 1000,
      'Times git log': full / log,
      'Peak MB': probe.peak(),
      'No change, times node -e 0': again / floor,
      'One commit': percentile(steps, 0.5) / floor,
      why: why / floor,
    };
  }),
);
