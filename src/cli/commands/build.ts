import { Command } from 'commander';
import { plural } from '../../memory/text.ts';
import { type BuildReport, build } from '../../operations/build.ts';
import { examples, run } from '../run.ts';

function describe({ project, commit, commits, docs, read, newDecisions, failed }: BuildReport): string {
  if (commit === null) return `${project} has no commits yet, so there is nothing to read.`;
  const failures = failed > 0 ? ` ${plural(failed, 'source')} could not be read: see \`brain status\`.` : '';
  if (read === 0 && newDecisions === 0) return `${project} is up to date at ${commit.slice(0, 10)}.${failures}`;
  return `Read ${plural(commits, 'commit')} and ${plural(docs, 'doc')} of ${project}: ${plural(newDecisions, 'new decision')}.${failures}`;
}

export const buildCommand = new Command('build')
  .summary("read the repository's history and docs into memory")
  .description("Read the repository's commits and committed docs into memory. Later builds read only what changed.")
  .option('--ref <rev>', 'build this branch, tag or commit instead of what is checked out')
  .option('--full', 'derive everything again; what people and agents asserted is kept')
  .addHelpText('after', examples('brain build', 'brain build -C ~/src/api --ref v2.0', 'brain build --full'))
  .action(async (options, command) => {
    await run(command, build, options, describe);
  });
