import { Command } from 'commander';
import { shortRef } from '../../memory/sources/names.ts';
import { grouped, minuteOf, plural } from '../../memory/text.ts';
import type { Styles } from '../../memory/wording.ts';
import { type StatusReport, status } from '../../operations/status.ts';
import { examples, run } from '../run.ts';

const LISTED_FAILURES = 10;
const NOUNS: Record<string, string> = {
  doc: 'doc section',
  pr: 'pull request post',
  issue: 'issue post',
  session: 'session part',
};

function counted(counts: Record<string, number>): string {
  const parts = Object.entries(counts)
    .sort()
    .map(([kind, count]) => plural(count, NOUNS[kind] ?? kind));
  return parts.join(', ') || 'none';
}

function buildLine({ lastBuild, upToDate, building }: StatusReport): string {
  if (building) return 'running now';
  if (!lastBuild) return 'never; run `brain build`';
  const when = `${minuteOf(lastBuild.date)}, at ${lastBuild.commit?.slice(0, 10) ?? 'no commit'}`;
  return upToDate ? when : `${when}; another commit is checked out, so run \`brain build\``;
}

function proposalLine({ memoryId, type, successor, actor, note }: StatusReport['proposals'][number]): string {
  const command = type === 'forgetting-proposed' ? `forget ${memoryId}` : `supersede ${memoryId} --by ${successor}`;
  return `${actor.origin} ${actor.name} asks for \`brain ${command}\`${note ? ` (${note})` : ''}; see \`brain review\``;
}

function modelLines({ model }: StatusReport): string[] {
  if (!model) return [];
  const { destination, tokensToday, tokensPerDay, tokens, calls, dollars, backlog, parked, problem } = model;
  return [
    destination,
    `${grouped(tokensToday)} of ${grouped(tokensPerDay)} tokens today; ${grouped(tokens)} in ${plural(calls, 'call')} so far${dollars > 0 ? `, about $${dollars.toFixed(2)}` : ''}`,
    `${plural(backlog, 'record')} waiting${parked > 0 ? `, of which ${parked} parked until \`brain build --full\`` : ''}`,
    ...(problem ? [`the last call failed: ${problem}`] : []),
  ];
}

function describe(report: StatusReport, styles: Styles): string {
  const { project, failed, queued, attempt, deliveries } = report;
  const waiting = Math.max(0, ...Object.values(queued));
  const rows: [string, string[]][] = [
    ['Project', [`${project.name} (${project.id})`]],
    ['Store', [`${report.deployment}, ${report.location ?? 'nothing stored yet'}`]],
    ['Last build', [buildLine(report)]],
    [
      '',
      attempt && !report.building
        ? [
            `a later one, at ${minuteOf(attempt.date)}, ${attempt.problem ? `failed: ${attempt.problem}` : 'was interrupted'}`,
          ]
        : [],
    ],
    ['Sources', [counted(report.sources)]],
    ['Memories', [counted(report.memories)]],
    ['Queued', waiting > 0 ? [`${plural(waiting, 'record')}; \`brain build\` finishes them`] : []],
    ['Failed', failed.slice(0, LISTED_FAILURES).map(({ source, problem }) => `${shortRef(source)}: ${problem}`)],
    ['', failed.length > LISTED_FAILURES ? [`and ${failed.length - LISTED_FAILURES} more; --json lists them all`] : []],
    [
      'Delivered',
      deliveries
        ? [
            `${plural(deliveries.memories, 'memory', 'memories')}, ${plural(deliveries.delivered, 'time')} by hooks; cited ${plural(deliveries.cited, 'time')}`,
          ]
        : [],
    ],
    ['Model', modelLines(report)],
    ['Proposed', report.proposals.map(proposalLine)],
  ];
  return rows
    .flatMap(([name, lines]) => lines.map((line, index) => styles.faint((index === 0 ? name : '').padEnd(12)) + line))
    .join('\n');
}

export const statusCommand = new Command('status')
  .description('show what is stored, queued, failed and proposed')
  .addHelpText('after', examples('brain status', 'brain status --json'))
  .action(async (_options, command) => {
    await run(command, status, {}, describe);
  });
