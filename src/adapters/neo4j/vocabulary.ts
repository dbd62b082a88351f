import type { LinkType, MemoryKind, SourceKind } from '../../memory/records.ts';

/** The only names that are ever written into Cypher. All else goes in as a parameter. */

export const KIND_LABELS: Record<SourceKind | MemoryKind, string> = {
  doc: 'Doc',
  commit: 'Commit',
  pr: 'PullRequest',
  issue: 'Issue',
  session: 'Session',
  decision: 'Decision',
  correction: 'Correction',
  fact: 'Fact',
  lesson: 'Lesson',
  followup: 'Followup',
  handoff: 'Handoff',
};

/** The type of each link, and the label of the node that it ends at. */
export const RELATIONSHIPS: Record<LinkType, { type: string; target: 'Record' | 'Path' }> = {
  evidence: { type: 'EVIDENCE', target: 'Record' },
  about: { type: 'ABOUT', target: 'Path' },
  'superseded-by': { type: 'SUPERSEDED_BY', target: 'Record' },
  conflicts: { type: 'CONFLICTS_WITH', target: 'Record' },
  closes: { type: 'CLOSES', target: 'Record' },
  merges: { type: 'MERGES', target: 'Record' },
  'comments-on': { type: 'COMMENTS_ON', target: 'Record' },
  made: { type: 'MADE', target: 'Record' },
  names: { type: 'NAMES', target: 'Path' },
  'failed-with': { type: 'FAILED_WITH', target: 'Path' },
  touches: { type: 'TOUCHES', target: 'Path' },
};
