import { Command } from 'commander';
import type { Item } from '../../memory/items.ts';
import { collapseWhitespace, minuteOf, truncate } from '../../memory/text.ts';
import type { Styles } from '../../memory/wording.ts';
import { listSessions, type ReplayStep, replaySession, type SessionSummary } from '../../operations/sessions.ts';
import { examples, run } from '../run.ts';
import { remark } from '../terminal.ts';

function noteLine({ id, kind, text }: Item, styles: Styles): string {
  return `  ${styles.id(`[${id}]`)} ${kind}: ${truncate(collapseWhitespace(text), 600)}`;
}

function summaryLines({ id, host, branch, seen, live, files, notes }: SessionSummary, styles: Styles): string[] {
  const facts = [host, branch && `on ${branch}`, live ? styles.warning('live') : minuteOf(seen)]
    .filter(Boolean)
    .join(', ');
  const more = files.length > 8 ? `, and ${files.length - 8} more` : '';
  return [
    `${styles.title(id)} (${facts})`,
    ...(files.length > 0 ? [`  Edited ${files.slice(0, 8).join(', ')}${more}`] : []),
    ...notes.map((note) => noteLine(note, styles)),
  ];
}

function stepText(step: ReplayStep): string {
  if ('items' in step) return step.items.map(({ id, title }) => `[${id}] ${title ?? '(gone)'}`).join('; ');
  if (step.type === 'ran') return step.failed ? `${step.command} (failed: ${step.output})` : step.command;
  return 'text' in step ? truncate(step.text, 400) : 'path' in step ? step.path : '';
}

export const sessionsCommand = new Command('sessions')
  .summary("show agents' sessions, or replay one")
  .description(
    'Show the live and recent sessions with their files, notes and open follow-ups. With an id, replay what the agent did and was told.',
  )
  .argument('[id]', "a session's id, or the start of it")
  .option('--limit <n>', 'the most sessions to show beside the live ones (default: 10)')
  .addHelpText('after', examples('brain sessions', 'brain sessions 8dc21c32'))
  .action(async (id: string | undefined, options, command) => {
    if (id) {
      await run(command, replaySession, { id }, (replay, styles) =>
        [
          ...summaryLines(replay, styles),
          ...replay.steps.map(
            (step) =>
              `${styles.faint(`${step.date.slice(11, 19)} ${step.type.padEnd(9)}`)} ${collapseWhitespace(stepText(step))}`,
          ),
        ].join('\n'),
      );
      return;
    }
    await run(command, listSessions, options, ({ sessions, followups }, styles) => {
      if (sessions.length === 0)
        remark('No session is known. `brain connect` installs the hooks, and `brain build` reads past transcripts.');
      const open =
        followups.length > 0
          ? [styles.title('Other open follow-ups'), ...followups.map((note) => noteLine(note, styles))]
          : [];
      return [...sessions.flatMap((each) => summaryLines(each, styles)), ...open].join('\n');
    });
  });
