import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findDate } from '../../src/memory/documents/dates.ts';
import { parseDocument } from '../../src/memory/documents/parse-document.ts';
import { deriveMemories } from '../../src/memory/merging/derive.ts';
import { docSources } from '../../src/memory/sources/doc-sources.ts';
import { normalizeText } from '../../src/memory/text.ts';
import { check, textFrom } from '../support/property.ts';
import { record } from '../support/samples.ts';

function sourcesOf(path, text) {
  const document = parseDocument(path, text);
  return document
    ? docSources({ path, document, added: '2020-01-01', changed: '2020-01-01', author: null, branches: [] })
    : [];
}
const memoriesOf = (files) => deriveMemories(Object.entries(files).flatMap(([path, text]) => sourcesOf(path, text)));
const BODY = 'We use queues, because calls time out.';

test.each([
  [
    'front matter',
    'x/0001-a.md',
    `---\nstatus: "rejected"\ndate: 2023-05-01\n---\n# Queues\n\n## Decision Outcome\n\n${BODY}`,
  ],
  ['bullets', 'x/0001-a.md', `# Queues\n\n* **Status:** REJECTED\n* Date: 1 May 2023\n\n## Decision\n\n${BODY}`],
  [
    'table rows',
    'x/a.md',
    `# Queues\n\n| | |\n|-|-|\n| Date | May 1, 2023 |\n| **Status** | Declined |\n\n## Decision\n\n${BODY}`,
  ],
  [
    'table columns',
    'adr/a.md',
    `# Queues\n\n| Status | Date |\n|---|---|\n| Rejected | 2023/5/1 |\n\n## Decision\n\n${BODY}`,
  ],
  ['heading', 'adr/a.md', `Queues\n======\n\n## Status: ❌ Rejected (2023-05-01)\n\n## Decision\n\n${BODY}`],
  [
    'dated list',
    'adr/a.md',
    `# Queues\n\nDate: 01.05.2023\n\n## Status\n\n- 2023-04-01 Proposed\n- 2023-05-01 Rejected\n\n## Decision\n\n${BODY}`,
  ],
  [
    'rst',
    'decisions/1-a.rst',
    `======\nQueues\n======\n\n:Status: Withdrawn\n:Date: 01-May-2023\n\nDecision\n--------\n\n${BODY}`,
  ],
  ['AsciiDoc', 'adr/1/index.adoc', `= Queues\n:status: rejected\n:date: 2023-05-01\n\n== Decision\n\n${BODY}`],
  ['German', 'adr/1-a.md', `# Queues\n\nDatum: 1.5.2023\n\n## Status\n\nAbgelehnt\n\n## Entscheidung\n\n${BODY}`],
])('a record in %s form', (_, path, text) => {
  expect(memoriesOf({ [path]: text })).toMatchObject([
    { title: 'Rejected: Queues', stage: 'rejected', date: '2023-05-01', reason: BODY },
  ]);
});

test.each([
  ['{proposed | accepted | rejected}', null],
  ['```\nAccepted\n```', null],
  ['~~Accepted~~ Deprecated', 'deprecated'],
  ['Proposed -> Accepted', 'accepted'],
  ['- [ ] Proposed\n- [x] Accepted', 'accepted'],
  ['Not accepted', 'rejected'],
  ['Accepted\n\nPartially superseded by ADR 9', 'accepted'],
  ['Accepted\n\nThe first draft was rejected.', 'accepted'],
  ['Accepted, superseded by ADR 9', 'superseded'],
  ['Supersedes [1. Old draft](0001-old.md)\n\nAccepted', 'accepted'],
])('the status %j is %s', (status, stage) => {
  expect(memoriesOf({ 'adr/0002-a.md': record(2, 'Use queues', status) })).toMatchObject([{ stage }]);
});

test.each([
  ['Superseded by [2. Use B](0002-b.md)', 'Accepted'],
  ['Superceded by ADR-0002', 'Accepted'],
  ['Replaced by [the new one](../adr/0002-b.html)', 'Accepted'],
  ['Superseded by: 2', 'Accepted'],
  ['Accepted', 'Accepted\n\nSupersedes [1. Use A](0001-a.md)'],
  ['Accepted', 'Accepted\n\nThis decision replaces ADRs 7 and 1.'],
])('%j and %j link the two records', (old, next) => {
  const [a, b] = memoriesOf({ 'adr/0001-a.md': record(1, 'Use A', old), 'adr/0002-b.md': record(2, 'Use B', next) });
  expect([a.status, a.supersededBy, b.status]).toEqual(['superseded', b.id, 'current']);
});

test('a log holds several records', () => {
  const log = `# Decisions\n\n## ADR 1: Use A\n\nStatus: accepted\n\n${BODY}\n\n## ADR 2: Use B\n\nStatus: accepted\nSupersedes: ADR 1\n\nDecision: B, because A is slow.\n\n## ADR 3: Use C\n\nStatus: proposed\n`;
  expect(memoriesOf({ 'DECISIONS.md': log }).map(({ status }) => status)).toEqual([
    'superseded',
    'current',
    'proposed',
  ]);
});

test('a reason that ends in a colon takes its list along', () => {
  const text = '# Store\n\n## Decision\n\nWe chose Postgres, because:\n\n- the team knows it\n- the host runs it\n';
  expect(memoriesOf({ 'adr/0001-a.md': text })[0].reason).toContain('the host runs it');
});

test('the options that lost are kept', () => {
  const text =
    '# Store\n\n## Considered Options\n\n* MySQL\n* Postgres\n\n## Decision Outcome\n\nChosen option: "Postgres", because we know it.\n';
  expect(memoriesOf({ 'adr/0001-a.md': text })).toMatchObject([{ stage: null, rejected: ['MySQL'] }]);
});

test('templates, indexes and manuals are no decisions', () => {
  const text = record(0, 'Title', 'Accepted');
  const manual = '# Usage\n\nIn this example we use a list, because you can sort it.\n';
  expect(
    memoriesOf({
      'adr/0000-template.md': text.replace('We will', 'State'),
      'adr/README.md': '# Records\n\n- one\n',
      'docs/usage.md': manual,
    }),
  ).toEqual([]);
});

test('every spelling of a date gives that date, and an unclear one none', () => {
  check(fc.date({ min: new Date('1990-01-01'), max: new Date('2090-01-01'), noInvalidDate: true }), (date) => {
    const iso = date.toISOString().slice(0, 10);
    const spelled = ['en-US', 'en-GB'].map((locale) =>
      date.toLocaleDateString(locale, { dateStyle: 'long', timeZone: 'UTC' }),
    );
    for (const text of [iso, date.toISOString(), iso.split('-').reverse().join('.'), ...spelled])
      expect(findDate(text)).toBe(iso);
  });
  expect(['03/04/2024', '2024-02-31', '13/04/2024', 'June 2024'].map(findDate)).toEqual([
    null,
    null,
    '2024-04-13',
    '2024-06',
  ]);
});

test('in any doc, sections are distinct substrings and every quote is in its source', () => {
  const pieces = [
    '\n',
    '\n\n',
    '# T\n',
    '\n## Status\n',
    '\n## Decision\n',
    '\n---\n',
    '\n===\n',
    '\n```\n',
    '\n- ',
    '| a |',
    '<!--',
    '-->',
    'Accepted',
    'Superseded by ADR 2',
    'We chose queues because calls fail. ',
  ];
  const paths = fc.constantFrom(
    'adr/0001-a.md',
    'adr/1.rst',
    'adr/1.adoc',
    'CHANGELOG.md',
    'AGENTS.md',
    'DECISIONS.md',
    'docs/design.md',
  );
  check(paths, textFrom(pieces).map(normalizeText), (path, text) => {
    const sources = sourcesOf(path, text);
    const texts = new Map(sources.map((source) => [source.ref, source.text]));
    expect(texts.size).toBe(sources.length);
    for (const source of sources) {
      expect(text).toContain(source.text);
      for (const { source: ref, quote } of source.finding?.evidence ?? []) expect(texts.get(ref)).toContain(quote);
    }
  });
});
