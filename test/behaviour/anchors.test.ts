import { expect, test } from 'vitest';
import { createProject } from '../support/cli.ts';
import { startGitHub } from '../support/github.ts';
import { RETRY } from '../support/samples.ts';

const body = (extra = '') =>
  `{\n  const payload = renderInvoice(invoice, locale);\n${extra}  return gateway.deliver(payload, customer.address);\n}\n`;
const LIMIT = '  if (attempts.count > partnerLimit) throw new TooManyRetries(invoice.number);\n';
const TOTAL = 'export function total(lines) {\n  return lines.reduce(addAmounts, 0);\n}\n';

async function billingProject() {
  const { repo, brain } = createProject();
  repo.commit('Start', {
    'src/billing.ts': `export function sendInvoice(invoice) ${body()}${TOTAL}`,
    'src/app.ts': 'start();\nsendInvoice(first);\n',
  });
  const sha = repo.commit(RETRY, { 'src/billing.ts': `export function sendInvoice(invoice) ${body(LIMIT)}${TOTAL}` });
  await brain.build();
  return {
    repo,
    brain,
    sha,
    note: await brain.remember('Customers get one copy', '--at', 'src/billing.ts::sendInvoice'),
  };
}

test('why gives the memories of a symbol, its signature, callers and changes, by name, line or MCP', async () => {
  const { brain, note, sha } = await billingProject();
  const rule = await brain.remember('Amounts are in cents', '--at', 'src');
  const explained = await brain.json('why', 'src/billing.ts::sendInvoice');
  expect(explained).toMatchObject({
    hits: [
      { id: note.id },
      { sources: [`commit:${sha}`], anchors: [{ path: 'src/billing.ts', symbol: 'sendInvoice' }] },
      { id: rule.id },
    ],
    signature: 'export function sendInvoice(invoice)',
    callers: ['src/app.ts:2'],
    changes: [{ source: `commit:${sha}` }, { title: 'Start' }],
  });
  expect(await brain.json('why', 'src/billing.ts:3')).toEqual(explained);
  expect((await brain.json('why', 'src/billing.ts::total')).hits).toMatchObject([{ id: rule.id }]);
  expect((await brain.json('why', 'src')).hits).toHaveLength(3);
  expect((await (await brain.mcp()).call('recall', { at: 'src/billing.ts::sendInvoice' })).text).toContain(
    'Likely callers: src/app.ts:2',
  );
});

test('anchors follow a rename, a move into a class of another file, a reformatting and a moved folder', async () => {
  const { repo, brain } = await billingProject();
  const expectAt = async (path, symbol) => {
    await brain.build();
    expect((await brain.list()).map(({ anchors }) => anchors[0])).toEqual([
      { path, symbol },
      { path, symbol },
    ]);
    expect((await brain.json('why', `${path}::${symbol}`)).hits).toHaveLength(2);
  };
  repo.commit('Rename', { 'src/billing.ts': `export function dispatchBill(invoice) ${body(LIMIT)}${TOTAL}` });
  await expectAt('src/billing.ts', 'dispatchBill');
  expect((await brain.recall('why dispatchBill?')).map(({ title }) => title)).toContain(
    'Limit webhook retries to three',
  );
  repo.commit('Move', {
    'src/billing.ts': TOTAL,
    'src/mailer.ts': `class Mailer {\ndispatchBill(invoice) ${body(LIMIT).replaceAll(', ', ',\n    ')}}\n`,
  });
  await expectAt('src/mailer.ts', 'Mailer.dispatchBill');
  repo.git('mv', 'src', 'lib');
  repo.commit('Move the folder', {});
  await expectAt('lib/mailer.ts', 'Mailer.dispatchBill');
  await brain.build('--full');
  await expectAt('lib/mailer.ts', 'Mailer.dispatchBill');
});

test('a deleted function is not taken for a look-alike', async () => {
  const { repo, brain, note } = await billingProject();
  const twin = `export function sendReminder(invoice) ${body()}`;
  repo.commit('Add reminders', { 'src/billing.ts': `export function sendInvoice(invoice) ${body(LIMIT)}${twin}` });
  await brain.build();
  repo.commit('Drop invoices', { 'src/billing.ts': twin });
  await brain.build();
  expect((await brain.json('show', note.id)).anchors).toEqual([{ path: 'src/billing.ts', symbol: 'sendInvoice' }]);
  expect((await brain.list()).flatMap(({ anchors }) => anchors).map(({ symbol }) => symbol)).not.toContain(
    'sendReminder',
  );
});

test('a mistyped anchor gets suggestions, and a unique symbol in the text anchors itself', async () => {
  const { brain } = await billingProject();
  for (const [typed, meant] of [
    ['src/billing.ts::sendInvoce', 'sendInvoice'],
    ['src/biling.ts', 'src/billing.ts'],
  ]) {
    expect(await brain.run('remember', 'A note', '--at', typed)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`Did you mean ${meant}`),
    });
  }
  expect((await brain.remember('sendInvoice must stay idempotent')).anchors).toEqual([
    { path: 'src/billing.ts', symbol: 'sendInvoice' },
  ]);
  expect((await brain.remember('renderInvoice is slow')).anchors).toEqual([]);
});

test('a hit shows its chain from the issue to the commit', async () => {
  const { brain: plain, sha } = await billingProject();
  const github = await startGitHub();
  const brain = await github.serve(plain);
  github.issue(1, 'Partners complain');
  github.pull(2, 'Fewer retries', { state: 'MERGED', mergeCommit: sha, closes: [1] });
  await brain.build();
  expect((await brain.json('why', 'src/billing.ts::sendInvoice')).hits[1].chain).toEqual([
    'issue:1',
    'pr:2',
    `commit:${sha}`,
  ]);
});
