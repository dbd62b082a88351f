import { treeChanges } from '../../adapters/git/changes.ts';
import { isAncestor, resolveCommit } from '../../adapters/git/refs.ts';
import { symbolFollower } from '../../memory/code/follow.ts';
import { groupBy } from '../../memory/collections.ts';
import type { Memory, Place, Verdict } from '../../memory/records.ts';
import type { Survey } from './locate-changes.ts';
import { Tree } from './tree.ts';

/** A folder has moved if it is gone and most of its files went to one other. */
function movedFolder(folder: string, tree: Tree, renames: Map<string, string>): string | undefined {
  const prefix = `${folder}/`;
  if ([...tree.blobs.keys()].some((path) => path.startsWith(prefix))) return undefined;
  const targets = [...renames].flatMap(([old, next]) =>
    old.startsWith(prefix) && next.endsWith(old.slice(folder.length))
      ? [next.slice(0, folder.length - old.length)]
      : [],
  );
  return [...groupBy(targets, (target) => [target])].find(([, same]) => same.length > targets.length / 2)?.[0];
}

async function followerFrom(
  { repository, commit, tree, verdictOn, cache }: Survey,
  base: string,
  places: Place[],
): Promise<(place: Place) => Place> {
  const { paths, renames } = await treeChanges(repository, base, commit);
  const needsSymbols = places.some(({ path, symbol }) => symbol && paths.has(path));
  const before = needsSymbols ? await (await Tree.at(repository, base, verdictOn)).parsedFiles(paths, cache) : [];
  const follow = symbolFollower(before, needsSymbols ? await tree.parsedFiles(paths, cache) : [], renames);
  return (place) => {
    const old = before.find(({ path }) => path === place.path)?.symbols.find(({ name }) => name === place.symbol);
    const next = old && follow({ path: place.path, symbol: old });
    if (next) return { path: next.path, symbol: next.symbol.name };
    return {
      ...place,
      path:
        renames.get(place.path) ??
        (paths.has(place.path) ? undefined : movedFolder(place.path, tree, renames)) ??
        place.path,
    };
  };
}

/** Follows what people and agents anchored, from the commit at which each anchor was last known to be right. */
export async function followNotes(survey: Survey, notes: Memory[], lastVerified: string | null): Promise<Verdict[]> {
  const { repository, commit, known } = survey;
  const baseOf = ({ id, anchors }: Memory): string | null =>
    known.get(id)?.commit ?? anchors[0]?.fingerprint ?? lastVerified;
  const verdicts: Verdict[] = [];
  for (const [base, same] of groupBy(notes, (note) => [baseOf(note)])) {
    const placesOf = (note: Memory): Place[] =>
      (known.get(note.id) ?? note).anchors.map(({ path, symbol }) => ({ path, symbol }));
    // A note from a branch speaks of that branch's names, so it is followed only from where the default branch has them.
    const isComparable =
      base &&
      base !== commit &&
      (await resolveCommit(repository, base)) &&
      (await isAncestor(repository, base, commit));
    const follow = isComparable
      ? await followerFrom(survey, base, same.flatMap(placesOf))
      : (place: Place): Place => place;
    verdicts.push(...same.map((note) => ({ id: note.id, commit, anchors: placesOf(note).map(follow), marks: [] })));
  }
  return verdicts;
}
