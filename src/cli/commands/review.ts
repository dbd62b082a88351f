import { Command } from 'commander';
import { headline, hitText, type Styles } from '../../memory/wording.ts';
import { type Concern, listReviews, type ReviewEntry, ruleOn } from '../../operations/review.ts';
import { describeAmended } from '../amended.ts';
import { examples, run } from '../run.ts';
import { remark } from '../terminal.ts';

const HEADINGS: Record<Concern, string> = {
  proposal: 'Proposal. Accept to carry it out, or reject it:',
  conflict: 'Conflict. Accept the one that holds, or reject if both do:',
  claim: "Outsider's claim. Accept to trust it, or reject it:",
  superseded: 'Superseded by a model. Reject to restore it:',
  merged: 'Merged by a model. Reject to split it again:',
};

function entryText({ concern, item, others }: ReviewEntry, styles: Styles): string {
  const proposals = item.proposals.map(
    ({ actor, successor, note }) =>
      `${actor.origin} ${actor.name} would ${successor ? 'supersede it by the next' : 'forget it'}${note ? `: ${note}` : ''}`,
  );
  const details = concern === 'merged' ? [item.sources.join(', ')] : proposals;
  return [
    styles.warning(HEADINGS[concern]),
    hitText(item, styles),
    ...details.map((line) => `  ${line}`),
    ...others.map((other) => hitText(other, styles)),
  ].join('\n');
}

export const reviewCommand = new Command('review')
  .summary("settle conflicts, proposals and outsiders' claims")
  .description("List conflicts, proposals and outsiders' claims, and accept, reject or undo them.")
  .addHelpText(
    'after',
    examples('brain review', 'brain review --all', 'brain review accept 3fa9c1', 'brain review undo 3fa9c1'),
  );

reviewCommand
  .command('list', { isDefault: true })
  .description('show what waits for a person')
  .option('--all', 'also show what a model merged or superseded by itself')
  .action(async (options, command) => {
    await run(command, listReviews, options, ({ entries }, styles) => {
      if (entries.length === 0) remark('Nothing waits for a review.');
      return entries.map((entry) => entryText(entry, styles)).join('\n\n');
    });
  });

const ACTIONS = {
  accept: 'carry out a proposal, trust a claim, or pick the side of a conflict',
  reject: 'turn down a proposal, a claim, a conflict, or what a model did',
  undo: 'take back a ruling',
};
for (const [action, description] of Object.entries(ACTIONS)) {
  reviewCommand
    .command(`${action} <id>`)
    .description(description)
    .action(async (id: string, _options, command) => {
      await run(command, ruleOn, { action, id }, (result, styles) =>
        result.outcome === 'forgotten' ? `Forgot ${headline(result.item, styles)}` : describeAmended(result, styles),
      );
    });
}
