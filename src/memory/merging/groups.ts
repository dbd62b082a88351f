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

/** A mention that fits several changes names none of them. */
function statedPairs(sources: Source[], resolve: Resolver, changeOf: (source: Source) => Source): Pair[] {
  return sources.flatMap((source) =>
    source.mentions.flatMap((mention): Pair[] => {
      if (mention.relation !== 'repeats' && mention.relation !== 'part-of') return [];
      if (mention.judged || mention.targets.some(isWordingName)) return [];
      const [match, ...others] = resolve(source, mention)?.matches ?? [];
      if (match?.presence !== 'present' || others.some((other) => changeOf(other) !== changeOf(match))) return [];
      return source.presence === 'present' || hasLiveFinding(match) ? [[source, match]] : [];
    }),
  );
}

/** One pull request can make several decisions, each with its own changelog entry. Those stay apart. */
function withoutRivalEntries(pairs: Pair[], changeOf: (source: Source) => Source): Pair[] {
  const decides = ([entry]: Pair): boolean => hasLiveFinding(entry);
  const entries = groupBy(pairs.filter(decides), ([, commit]) => [changeOf(commit)]);
  const contested = new Set(
    [...entries]
      .filter(([, rivals]) => unique(rivals.flatMap(([entry]) => entry.names.filter(isWordingName))).length > 1)
      .map(([commit]) => commit),
  );
  return pairs.filter((pair) => !(decides(pair) && contested.has(changeOf(pair[1]))));
}

/** A choice that was replaced and came back is two decisions, however alike a model finds them. */
function judgedPairs(sources: Source[], resolve: Resolver): Pair[] {
  const mentioning = (relation: string): Pair[] =>
    sources.flatMap((source) =>
      source.mentions
        .filter((mention) => mention.relation === relation && (mention.judged || relation === 'supersedes'))
        .flatMap((mention) => (resolve(source, mention)?.matches ?? []).map((match): Pair => [source, match])),
    );
  const repeats = mentioning('repeats').filter((pair) => pair.every(hasLiveFinding));
  const replacers = groupBy(repeats.length > 0 ? mentioning('supersedes') : [], ([, old]) => [old]);
  return repeats.filter(([later, earlier]) => !replacers.get(earlier)?.some(([by]) => by.date <= later.date));
}

/** Groups the sources that tell of the same change. Only equal wording, a stated reference or a verdict joins two. */
export function groupSources(sources: Source[], resolve: Resolver, isApart: (source: Source) => boolean): Source[][] {
  const parents = new Map<Source, Source>();
  const rootOf = (source: Source): Source => {
    let root = source;
    for (let parent = parents.get(root); parent; parent = parents.get(root)) root = parent;
    if (root !== source) parents.set(source, root);
    return root;
  };
  const remembered = sources.filter((source) => source.presence !== 'forgotten');
  const join = (pairs: Pair[]): void => {
    for (const [a, b] of pairs) if (rootOf(a) !== rootOf(b)) parents.set(rootOf(a), rootOf(b));
  };
  const isEntry = (source: Source): boolean => source.role === 'changelog';
  join(sameWordingPairs(remembered));
  // Copies of a commit are joined first, so that an entry that fits them all still names one change.
  join(
    statedPairs(
      remembered.filter((source) => !isEntry(source)),
      resolve,
      rootOf,
    ),
  );
  join(withoutRivalEntries(statedPairs(remembered.filter(isEntry), resolve, rootOf), rootOf));
  const apart = new Set(remembered.filter(isApart).map(rootOf));
  join(judgedPairs(remembered, resolve).filter((pair) => !pair.some((source) => apart.has(rootOf(source)))));
  return [...groupBy(sources, (source) => [rootOf(source)]).values()];
}
