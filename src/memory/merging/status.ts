import type { Finding, Memory, Source } from '../records.ts';
import { shortRef } from '../sources/names.ts';
import { UNCHECKED } from '../standing.ts';
import type { Replacement } from './replacements.ts';

type Standing = Pick<Memory, 'status' | 'grounds'>;

function replacementGrounds({ old, by, isJudged }: Replacement): string {
  if (isJudged) return `a model judged that ${shortRef(by.ref)} replaces it`;
  if (old.kind === 'doc' || old.kind === 'session') return `superseded by ${shortRef(by.ref)}`;
  const isRevert = by.mentions.some((mention) => mention.relation === 'supersedes');
  return `${isRevert ? 'reverted' : 'applied again'} by ${shortRef(by.ref)}`;
}

/** The status that the sources themselves give a finding. */
export function standingOf(finding: Finding, source: Source, replacement: Replacement | undefined): Standing {
  if (replacement) return { status: 'superseded', grounds: replacementGrounds(replacement) };
  if (finding.stage === 'superseded') return { status: 'superseded', grounds: 'the record is marked superseded' };
  if (finding.withdrawn) return { status: 'stale', grounds: finding.withdrawn };
  if (source.proposal) return { status: 'proposed', grounds: source.proposal };
  switch (finding.stage) {
    case 'deprecated':
      return { status: 'stale', grounds: 'the record is marked deprecated' };
    case 'proposed':
      return { status: 'proposed', grounds: 'the record only proposes this' };
    case 'rejected':
      return { status: 'current', grounds: 'the record rejects this proposal' };
    case 'accepted':
      return { status: 'current', grounds: 'the record is accepted, and no later one replaces it' };
    case null:
      return { status: 'current', grounds: 'the record states no status, and no later one replaces it' };
    default: {
      if (source.kind === 'session')
        return { status: 'current', grounds: `${finding.isAgents ? 'noted' : 'said'} in a session; ${UNCHECKED}` };
      const basis = source.kind === 'doc' ? `${source.paths[0]} still says this` : 'nothing later reverts it';
      return { status: 'current', grounds: `${basis}; ${UNCHECKED}` };
    }
  }
}

/** A proposal must never read as the way things are done, even where its status is not shown. */
export function wordedForStage({ title, text, stage }: Finding): Pick<Memory, 'title' | 'text'> {
  if (stage === 'rejected') return { title: `Rejected: ${title}`, text: `Decided against this proposal: ${text}` };
  if (stage === 'proposed') return { title, text: `Proposed, not decided: ${text}` };
  return { title, text };
}
