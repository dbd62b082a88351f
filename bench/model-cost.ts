import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { countTokens } from 'gpt-tokenizer';
import { decisionFrom, sourcesIn, startModelServer } from '../test/support/model-server.ts';
import { BRAIN, brain, freshEnvironment, git, printTable, requireArguments } from './support/harness.ts';
import { readQuestionSets } from './support/questions.ts';

/** Haiku 5.5 counts about this many tokens for each of older tokenizers. */
const TOKEN_FACTOR = 1.3;

const [data = '', clones = ''] = requireArguments('bench/model-cost.ts WHY_DATA FOLDER_OF_CLONES', 2);
const rows = [];
for (const { name, commit, questions } of readQuestionSets(data)) {
  const model = await startModelServer();
  // Every source gives a decision, which makes the most pairs to compare.
  model.decide = (source: { id: number; text: string }) => [decisionFrom(source)];
  const env = freshEnvironment({ BRAIN_MODEL: 'anthropic', ANTHROPIC_BASE_URL: model.url });
  const repository = join(clones, name);
  const build = ['build', '-C', repository, '--ref', commit];
  const expected = brain<{ inputTokens: number }>(env, ...build, '--dry-run');
  await promisify(execFile)(process.execPath, [BRAIN, ...build], { env });
  model.close();

  const requests: { system: string; input: string }[] = model.requests;
  const tokens = TOKEN_FACTOR * requests.reduce((sum, { system, input }) => sum + countTokens(system + input), 0);
  const startOf = (text: string): string => text.replace(/\s+/g, ' ').trim().slice(0, 50);
  const sent = requests.flatMap(({ input }) => sourcesIn(input)).map(({ text }) => startOf(text.split('\n')[0]));
  const wasSent = (ref: string): boolean =>
    sent.includes(
      startOf(
        git(repository, ['log', '-1', '--no-merges', '--format=%B', `${ref.slice('commit:'.length)}^!`]).split(
          '\n',
        )[0] ?? '',
      ),
    );
  const golds = questions
    .map(({ gold }) => gold.filter((ref) => ref.startsWith('commit:')))
    .filter((refs) => refs.length > 0);
  const thousands = Number(git(repository, ['rev-list', '--count', '--no-merges', commit])) / 1000;
  rows.push({
    Repository: name,
    'Calls for 1,000 commits': requests.length / thousands,
    'Input tokens for 1,000 commits': Math.round(tokens / thousands),
    'Estimate, times the input': expected.inputTokens / tokens,
    'Gold commit sent': `${golds.filter((refs) => refs.some(wasSent)).length} of ${golds.length}`,
  });
}
printTable(rows);
