import { groupBy, sortBy } from '../collections.ts';
import type { Source } from '../records.ts';
import { hasLiveFinding } from './groups.ts';
import type { Resolution, Resolver } from './mentions.ts';

export interface Replacement {
  old: Source;
  by: Source;
  /** A model judged this. No source states it. */
  isJudged?: boolean;
}

function landedAt(source: Source): string {
  return source.landed ?? source.date;
}

/** What is gone, only proposed, rejected or unmerged replaces nothing that is in force. */
function canReplace(source: Source, old: Source): boolean {
  const stage = source.finding?.stage;
  if (source.presence === 'gone' || !source.trusted || stage === 'rejected') return false;
  // What one person said in private does not retire what the project has written down.
  if (source.kind === 'session' && old.kind !== 'session') return false;
  if (stage === 'proposed' && old.finding?.stage !== 'proposed') return false;
  return source.branches.length === 0 || old.branches.length > 0;
}

function replacedBy(source: Source, { target, matches }: Resolution): Source[] {
  if (/^(?:pull|said):/.test(target)) return matches;
  if (target.startsWith('choice:')) return matches.filter((match) => match.date < source.date);
  if (!target.startsWith('subject:')) return matches.length === 1 ? matches : [];
  const earlier = matches.filter((match) => landedAt(match) <= landedAt(source));
  return sortBy(earlier, (match) => [landedAt(match), match.ref]).slice(-1);
}

function statedReplacements(source: Source, resolve: Resolver): Replacement[] {
  return source.mentions.flatMap((mention) => {
    if (mention.relation !== 'supersedes' && mention.relation !== 'superseded-by') return [];
    if (mention.judged && !hasLiveFinding(source)) return [];
    const resolution = resolve(source, mention);
    const others = resolution ? replacedBy(source, resolution) : [];
    if (mention.relation === 'superseded-by') return others.map((by) => ({ old: source, by }));
    return others
      .filter((old) => canReplace(source, old))
      .map((old) => ({ old, by: source, isJudged: mention.judged !== undefined }));
  });
}

/** A revert that was itself reverted has no effect. A decision that was superseded in turn keeps its own. */
function stillInEffect(replacements: Replacement[]): Replacement[] {
  const against = groupBy(replacements, ({ old, isJudged }) => (isJudged ? [] : [old]));
  const verdicts = new Map<Source, boolean>();
  const stands = (source: Source): boolean => {
    if (source.kind !== 'commit') return true;
    if (!verdicts.has(source)) {
      verdicts.set(source, true);
      verdicts.set(source, !against.get(source)?.some(({ by }) => stands(by)));
    }
    return verdicts.get(source) === true;
  };
  return replacements.filter(({ by }) => stands(by));
}

/** For each group that no longer stands, the replacement that ended it. */
export function findReplacements(groups: Source[][], resolve: Resolver): Map<Source[], Replacement> {
  const groupOf = new Map(groups.flatMap((group) => group.map((source) => [source, group] as const)));
  const stated = sortBy(
    groups.flat().flatMap((source) => statedReplacements(source, resolve)),
    ({ old, by }) => [landedAt(by), by.ref, old.ref],
  ).filter(({ old, by }) => groupOf.get(old) !== groupOf.get(by) && (old.presence !== 'gone' || old.kind === 'doc'));

  const replacements = new Map<Source[], Replacement>();
  for (const [group = [], against] of groupBy(stillInEffect(stated), ({ old }) => [groupOf.get(old)])) {
    // What a source states outranks a verdict, and of several verdicts the first is what ended it.
    const last = against.findLast(({ isJudged }) => !isJudged) ?? against[0];
    if (!last) continue;
    const again = group.find(
      (source) =>
        !last.isJudged &&
        (source.kind === 'commit' || source.kind === 'session') &&
        canReplace(source, last.by) &&
        landedAt(source) >= landedAt(last.by) &&
        !against.some(({ old }) => old === source),
    );
    // A change that lands again after its revert stands, and it is the revert that has been replaced.
    if (again) replacements.set(groupOf.get(last.by) ?? [], { old: last.by, by: again });
    else replacements.set(group, last);
  }
  return replacements;
}
