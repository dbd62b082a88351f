import { Command, Option } from 'commander';
import { estimateText } from '../../activities/model/estimate.ts';
import { BrainError } from '../../memory/errors.ts';
import { grouped, plural } from '../../memory/text.ts';
import { backgroundBuild } from '../../operations/background-build.ts';
import { type BuildReport, build, startBuild } from '../../operations/build.ts';
import { type BuildEstimate, estimateBuild } from '../../operations/estimate-build.ts';
import { examples, run } from '../run.ts';
import { remark } from '../terminal.ts';

function readingText({
  project,
  commit,
  commits,
  docs,
  sessions,
  pulls,
  issues,
  read,
  newDecisions,
  failed,
}: BuildReport): string {
  if (commit === null) return `${project} has no commits yet, so there is nothing to read.`;
  const failures = failed > 0 ? ` ${plural(failed, 'source')} could not be read: see \`brain status\`.` : '';
  if (read === 0 && newDecisions === 0) return `${project} is up to date at ${commit.slice(0, 10)}.${failures}`;
  const threads = pulls + issues > 0 ? [plural(pulls, 'pull request'), plural(issues, 'issue')] : [];
  const kinds = [
    plural(commits, 'commit'),
    plural(docs, 'doc'),
    ...threads,
    ...(sessions > 0 ? [plural(sessions, 'transcript')] : []),
  ];
  return `Read ${kinds.slice(0, -1).join(', ')} and ${kinds.at(-1)} of ${project}: ${plural(newDecisions, 'new decision')}.${failures}`;
}

function describe(report: BuildReport): string {
  const { modelCalls, dropped } = report;
  const checked = dropped > 0 ? `; dropped ${plural(dropped, 'claim')} that the sources did not bear out` : '';
  return readingText(report) + (modelCalls > 0 ? ` Made ${plural(modelCalls, 'model call')}${checked}.` : '');
}

function describeEstimate(expected: BuildEstimate): string {
  const { isModelChosen, inputTokens, outputTokens, tokensAllowed } = expected;
  const lead = isModelChosen
    ? ''
    : 'No model is chosen, so a build sends nothing. With `brain config set model anthropic`:\n';
  const capped =
    inputTokens + outputTokens > tokensAllowed
      ? `\nThe caps allow ${grouped(tokensAllowed)} now. Later builds do the rest.`
      : '';
  return lead + estimateText(expected) + capped;
}

async function buildAndWait(command: Command, options: Record<string, unknown>): Promise<void> {
  const { halt } = await run(command, build, options, describe);
  if (halt?.isFailure)
    throw new BrainError('failure', `The model's work stays queued for the next build. ${halt.reason}`);
  if (halt) remark(`The rest of the model's work stays queued: ${halt.reason}.`);
}

export const buildCommand = new Command('build')
  .summary("read the repository's history and docs into memory")
  .description("Read the repository's commits and committed docs into memory. Later builds read only what changed.")
  .option('--ref <rev>', 'build this branch, tag or commit instead of what is checked out')
  .option('--full', 'derive everything again; what people and agents asserted is kept')
  .option('--dry-run', "estimate the model's calls, tokens and cost, and change nothing")
  .option('--no-wait', 'start the build and return at once')
  .addOption(new Option('--background', 'what a hook starts').hideHelp())
  .addHelpText('after', examples('brain build', 'brain build -C ~/src/api --ref v2.0', 'brain build --full'))
  .action(async (options, command) => {
    if (options.background) await run(command, backgroundBuild, {}, () => '').then(() => process.exit());
    else if (options.dryRun) await run(command, estimateBuild, options, describeEstimate);
    else if (options.wait) await buildAndWait(command, options);
    else
      await run(
        command,
        startBuild,
        options,
        ({ project, started }) => `Building ${project} in ${started}. \`brain status\` tells how it went.`,
      );
  });
