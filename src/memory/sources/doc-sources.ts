import type { DecisionRecord } from '../documents/decision-record.ts';
import { withoutMarkup } from '../documents/outline.ts';
import type { ParsedDocument, ParsedRecord } from '../documents/parse-document.ts';
import { recordNames, referenceTargets } from '../documents/record-names.ts';
import type { Section } from '../documents/sections.ts';
import { namedCodeTerms } from '../extraction/code-terms.ts';
import { findPassageDecision } from '../extraction/passage-decision.ts';
import { sourceId } from '../ids.ts';
import type { Evidence, Finding, Mention, Source } from '../records.ts';
import { collapseWhitespace, truncate } from '../text.ts';
import { changelogMentions } from './changelog-mentions.ts';
import { anchorsAt, findingOf, locateQuotes, withFinding } from './finding.ts';
import { sectionOfName } from './names.ts';

const RECORD_IMPORTANCE = 5;

/** A parsed doc, with what git knows of its file. */
export interface DocFacts {
  path: string;
  document: ParsedDocument;
  added: string;
  changed: string;
  author: string | null;
  branches: string[];
}

function sectionSource(doc: DocFacts, section: Section, ref: string = `doc:${doc.path}#${section.part}`): Source {
  return {
    id: sourceId(ref),
    ref,
    kind: 'doc',
    title: section.title,
    text: section.text,
    date: section.date ?? doc.changed,
    author: null,
    paths: [doc.path],
    codeTerms: [],
    branches: doc.branches,
    trusted: true,
    names: [sectionOfName(doc.path)],
    mentions: doc.document.role === 'changelog' ? changelogMentions(section.text) : [],
    finding: null,
    presence: 'present',
    role: doc.document.role,
    line: section.line,
  };
}

function recordFinding(record: DecisionRecord, head: Source, sections: Source[]): Finding {
  const stated = locateQuotes([...new Set([record.reason ?? '', record.decision ?? ''])], sections);
  const opening: Evidence = { source: head.ref, quote: truncate(head.text, 300).replace(/…$/, '') };
  const text = withoutMarkup(record.decision ?? record.title);
  return {
    form: 'record',
    origin: 'rule',
    title: record.title,
    text,
    reason: record.reason && collapseWhitespace(record.reason),
    rejected: record.rejected,
    evidence: stated.length > 0 ? stated : [opening],
    codeTerms: namedCodeTerms(`${record.title}\n${text}\n${record.reason ?? ''}`),
    anchors: [],
    importance: RECORD_IMPORTANCE,
    stage: record.stage,
  };
}

/** A record is one decision. Its first section stands for the file and holds the finding; the rest are its parts. */
function recordSources(doc: DocFacts, { record, isInLog, sections: written }: ParsedRecord): Source[] {
  const sections = written.map(
    (section, index): Source => ({
      ...sectionSource(doc, section, index === 0 && !isInLog ? `doc:${doc.path}` : undefined),
      role: 'record',
      date: record.date ?? doc.added,
      author: record.author ?? doc.author,
    }),
  );
  const [head, ...parts] = sections;
  if (!head) return [];
  const mentionsOf = (relation: Mention['relation'], references: DecisionRecord['supersedes']): Mention[] =>
    references.map((reference) => ({ relation, targets: referenceTargets(doc.path, reference) }));
  const named: Source = {
    ...head,
    names: [...head.names, head.ref, ...recordNames(doc.path, record.number, isInLog)],
    mentions: [...mentionsOf('supersedes', record.supersedes), ...mentionsOf('superseded-by', record.supersededBy)],
  };
  return [
    withFinding(named, recordFinding(record, head, sections)),
    ...parts.map((part): Source => ({ ...part, mentions: [{ relation: 'part-of', targets: [head.ref] }] })),
  ];
}

export function docSources(doc: DocFacts): Source[] {
  const { role, records, sections, appliesTo } = doc.document;
  const passages = sections.map((section) => {
    const source = sectionSource(doc, section);
    return withFinding(source, findingOf(findPassageDecision({ ...section, role }), source, anchorsAt(appliesTo)));
  });
  return [...passages, ...records.flatMap((record) => recordSources(doc, record))];
}
