import { sortBy, unique, uniqueBy } from '../collections.ts';
import { extractedId } from '../ids.ts';
import type { Finding, Memory, Source } from '../records.ts';
import { BY_AGENT } from '../sessions/names.ts';
import { anchorsAt } from '../sources/finding.ts';
import { conflictsAmong } from './conflicts.ts';
import { groupSources, hasLiveFinding } from './groups.ts';
import { resolverFor } from './mentions.ts';
import { findReplacements, type Replacement } from './replacements.ts';
import { standingOf, wordedForStage } from './status.ts';

const MOST_CODE_TERMS = 16;
const MOST_ANCHORS = 16;

/** The source that speaks for a group, and what it says. */
interface Lead {
  source: Source;
  finding: Finding;
}

function strongestFirst(group: Source[]): Source[] {
  return sortBy(group, (source) => [
    !hasLiveFinding(source),
    !source.trusted || source.finding?.isHearsay === true,
    source.finding?.isDoubted === true,
    source.branches.length > 0,
    source.proposal !== undefined,
    source.kind === 'session',
    source.finding?.isAgents === true,
    source.finding?.form !== 'record',
    !source.finding?.reason,
    source.kind !== 'commit',
    source.landed ?? source.date,
    source.line ?? 0,
    source.ref,
  ]);
}

/** A reverted commit is worth keeping even if it gave no reason: it is something that was tried. */
function triedFinding({ ref, title, text, paths }: Source): Finding {
  return {
    form: 'reasoned',
    origin: 'rule',
    title,
    text: title,
    reason: null,
    rejected: [],
    evidence: [{ source: ref, quote: text.trim().split('\n', 1)[0] ?? '' }],
    codeTerms: [],
    anchors: anchorsAt(paths),
    importance: 1,
  };
}

function leadOf(members: Source[], replacement: Replacement | undefined): Lead | null {
  // Unmerged work that was dropped again was never the project's.
  const source = members.find((each) => hasLiveFinding(each) || (each.finding && each.branches.length === 0));
  if (source?.finding) return { source, finding: source.finding };
  const tried = replacement?.old;
  return tried?.kind === 'commit' && tried.title ? { source: tried, finding: triedFinding(tried) } : null;
}

function memoryOf(
  members: Source[],
  lead: Lead,
  replacement: Replacement | undefined,
): Omit<Memory, 'supersededBy' | 'conflictsWith'> {
  const { source, finding } = lead;
  const id = extractedId(source.ref);
  // What an outsider wrote must not ride along in a memory that is trusted.
  // Nor must a private conversation in one that is shared.
  const others = members.filter(
    (each) =>
      each !== source && (each.trusted || !source.trusted) && (each.kind !== 'session' || source.kind === 'session'),
  );
  const cited = [source, ...others.filter((each) => each.presence === 'present' && !each.finding?.withdrawn)];
  const findings = [
    finding,
    ...others
      .filter(hasLiveFinding)
      .flatMap((each) => each.finding ?? [])
      .filter((each) => !each.isHearsay && !each.isDoubted),
  ];
  const statements = new Set(members.flatMap(({ names }) => names));
  const isMerged = members.some(({ mentions }) =>
    mentions.some(
      ({ relation, judged, targets }) => judged && relation === 'repeats' && statements.has(targets[0] ?? ''),
    ),
  );
  const commit = cited.find((each) => each.kind === 'commit');
  const anchors = [
    ...findings.flatMap((each) => each.anchors),
    ...anchorsAt(source.kind === 'doc' ? (commit?.paths ?? []) : []),
  ];
  return {
    id,
    aliases: members
      .filter((each) => each !== source && (each.finding || each.kind === 'commit'))
      .map((each) => extractedId(each.ref)),
    kind: finding.kind ?? 'decision',
    ...wordedForStage(finding),
    reason: finding.reason,
    rejected: unique(findings.flatMap((each) => each.rejected)),
    date: (commit ?? source).date,
    author: (commit ?? source).author,
    branches: source.branches,
    tags: [
      finding.form !== 'reasoned' && finding.form,
      finding.isDoubted && 'doubted',
      isMerged && 'merged',
      finding.isAgents && BY_AGENT,
    ].flatMap((tag) => tag || []),
    importance: Math.max(...findings.map((each) => each.importance)),
    sources: unique([
      ...cited.map((each) => each.ref),
      ...findings.flatMap(({ evidence }) => evidence.map((each) => each.source)),
    ]),
    evidence: uniqueBy(
      findings.flatMap((each) => each.evidence),
      (each) => `${each.source} ${each.quote}`,
    ),
    codeTerms: unique([...finding.codeTerms, ...(commit?.codeTerms.filter(looksLikeCode) ?? [])]).slice(
      0,
      MOST_CODE_TERMS,
    ),
    anchors: uniqueBy(anchors, (anchor) => anchor.path).slice(0, MOST_ANCHORS),
    ...(finding.premises && { premises: finding.premises }),
    ...(finding.rules && { rules: finding.rules }),
    origin: finding.origin,
    scope: source.kind === 'session' ? 'personal' : 'project',
    trusted: source.trusted && !finding.isHearsay,
    ...(finding.stage === undefined ? {} : { stage: finding.stage }),
    // A pull request that was merged into another branch is in force once its commit reaches the default one.
    ...standingOf(finding, source.proposal && commit?.branches.length === 0 ? commit : source, replacement),
  };
}

function looksLikeCode(term: string): boolean {
  return /_|[a-z][A-Z]/.test(term);
}

/**
 * The memories that a family of sources amounts to. A family holds every source that a member mentions or is
 * mentioned by. The result depends on nothing else, so every order of ingestion gives the same memories.
 */
export function deriveMemories(family: Source[], isApart: (source: Source) => boolean = () => false): Memory[] {
  const resolve = resolverFor(family);
  const groups = groupSources(family, resolve, isApart).map(strongestFirst);
  const replacements = findReplacements(groups, resolve);
  const memoryIds = new Map<Source, string>();
  const derived = groups.flatMap((members) => {
    const replacement = replacements.get(members);
    const lead = leadOf(members, replacement);
    if (!lead) return [];
    const memory = memoryOf(members, lead, replacement);
    for (const member of members) memoryIds.set(member, memory.id);
    return [{ memory, successor: replacement?.by }];
  });
  const conflicts = conflictsAmong(family, resolve, memoryIds);
  const isCurrent = new Set(derived.filter(({ memory }) => memory.status === 'current').map(({ memory }) => memory.id));
  return derived.map(({ memory, successor }) => ({
    conflictsWith: isCurrent.has(memory.id) ? (conflicts.get(memory.id) ?? []).filter((id) => isCurrent.has(id)) : [],
    ...memory,
    supersededBy: (successor && memoryIds.get(successor)) ?? null,
  }));
}
