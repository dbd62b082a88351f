import { groupBy, unique } from '../collections.ts';
import type { Source } from '../records.ts';
import { isWordingName } from '../sources/names.ts';
import type { Resolver } from './mentions.ts';

type Pair = [Source, Source];

export function hasLiveFinding(source: Source): boolean {
  return source.finding !== null && source.finding.withdrawn === undefined;
}

function sameWordingPairs(sources: Source[]): Pair[] {
  const alike = groupBy(sources, (source) => source.names.filter(isWordingName));
  return [...alike.values()].flatMap((same) => same.map((source): Pair => [source, same[0] ?? source]));
}

/** A mention that fits several sources names none of them. */
function statedPairs(sources: Source[], resolve: Resolver): Pair[] {
  return sources.flatMap((source) =>
    source.mentions.flatMap((mention): Pair[] => {
      if (mention.relation !== 'repeats' && mention.relation !== 'part-of') return [];
      if (mention.targets.some(isWordingName)) return [];
      const [match, another] = resolve(source, mention)?.matches ?? [];
      if (!match || another || match.presence !== 'present') return [];
      return source.presence === 'present' || hasLiveFinding(match) ? [[source, match]] : [];
    }),
  );
}

/** One pull request can make several decisions, each with its own changelog entry. Those stay apart. */
function withoutRivalEntries(pairs: Pair[]): Pair[] {
  const isEntry = ([source]: Pair): boolean => source.role === 'changelog' && hasLiveFinding(source);
  const entries = groupBy(pairs.filter(isEntry), ([, commit]) => [commit]);
  const contested = new Set(
    [...entries]
      .filter(([, rivals]) => unique(rivals.flatMap(([entry]) => entry.names.filter(isWordingName))).length > 1)
      .map(([commit]) => commit),
  );
  return pairs.filter((pair) => !(isEntry(pair) && contested.has(pair[1])));
}

/** Groups the sources that tell of the same change. Only equal wording or a stated reference joins two. */
export function groupSources(sources: Source[], resolve: Resolver): Source[][] {
  const parents = new Map<Source, Source>();
  const rootOf = (source: Source): Source => {
    let root = source;
    for (let parent = parents.get(root); parent; parent = parents.get(root)) root = parent;
    if (root !== source) parents.set(source, root);
    return root;
  };
  const remembered = sources.filter((source) => source.presence !== 'forgotten');
  for (const [a, b] of [...sameWordingPairs(remembered), ...withoutRivalEntries(statedPairs(remembered, resolve))]) {
    if (rootOf(a) !== rootOf(b)) parents.set(rootOf(a), rootOf(b));
  }
  return [...groupBy(sources, (source) => [rootOf(source)]).values()];
}
