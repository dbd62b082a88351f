import { Command } from 'commander';
import { plural } from '../../memory/text.ts';
import { type BuildReport, build, startBuild } from '../../operations/build.ts';
import { examples, run } from '../run.ts';

function describe({ project, commit, commits, docs, pulls, issues, read, newDecisions, failed }: BuildReport): string {
  if (commit === null) return `${project} has no commits yet, so there is nothing to read.`;
  const failures = failed > 0 ? ` ${plural(failed, 'source')} could not be read: see \`brain status\`.` : '';
  if (read === 0 && newDecisions === 0) return `${project} is up to date at ${commit.slice(0, 10)}.${failures}`;
  const threads = pulls + issues > 0 ? [plural(pulls, 'pull request'), plural(issues, 'issue')] : [];
  const kinds = [plural(commits, 'commit'), plural(docs, 'doc'), ...threads];
  return `Read ${kinds.slice(0, -1).join(', ')} and ${kinds.at(-1)} of ${project}: ${plural(newDecisions, 'new decision')}.${failures}`;
}

export const buildCommand = new Command('build')
  .summary("read the repository's history and docs into memory")
  .description("Read the repository's commits and committed docs into memory. Later builds read only what changed.")
  .option('--ref <rev>', 'build this branch, tag or commit instead of what is checked out')
  .option('--full', 'derive everything again; what people and agents asserted is kept')
  .option('--no-wait', 'start the build and return at once')
  .addHelpText('after', examples('brain build', 'brain build -C ~/src/api --ref v2.0', 'brain build --full'))
  .action(async (options, command) => {
    if (options.wait) await run(command, build, options, describe);
    else
      await run(
        command,
        startBuild,
        options,
        ({ project, started }) => `Building ${project} in ${started}. \`brain status\` tells how it went.`,
      );
  });
