import { setImmediate } from 'node:timers/promises';
import { renameHistory } from '../../adapters/git/changes.ts';
import { readCommits } from '../../adapters/git/commits.ts';
import { presentCommits } from '../../adapters/git/refs.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import { changeMarks } from '../../memory/code/marks.ts';
import { placesOf, Sightings } from '../../memory/code/whereabouts.ts';
import { unique, uniqueBy } from '../../memory/collections.ts';
import { isDocPath } from '../../memory/documents/doc-paths.ts';
import { touchesOnlySupport } from '../../memory/extraction/change-kinds.ts';
import type { PathFilter } from '../../memory/paths/path-filter.ts';
import type { Memory, Verdict } from '../../memory/records.ts';
import { redact } from '../../memory/redaction/redact.ts';
import type { SymbolCache, Tree } from './tree.ts';

const COMMITS_AT_ONCE = 1000;

export interface Survey {
  repository: Repository;
  commit: string;
  tree: Tree;
  verdictOn: PathFilter;
  cache: SymbolCache;
  /** The verdicts so far, by memory. */
  known: Map<string, Verdict>;
}

export function commitOf({ sources }: Memory): string | undefined {
  return sources.find((ref) => ref.startsWith('commit:'))?.slice('commit:'.length);
}

/** Tests and docs repeat a change without being it. */
function isProductCode(path: string): boolean {
  return !isDocPath(path) && !touchesOnlySupport([path]);
}

async function marksByCommit({ repository, verdictOn }: Survey, shas: string[]): Promise<Map<string, number[]>> {
  const reads = (path: string): boolean => verdictOn(path) === 'read' && isProductCode(path);
  const marks = new Map<string, number[]>();
  for (let start = 0; start < shas.length; start += COMMITS_AT_ONCE) {
    const commits = await readCommits(repository, shas.slice(start, start + COMMITS_AT_ONCE), { lists: reads, reads });
    const diffs = await redact(commits.map(({ changedLines }) => changedLines));
    for (const [index, { sha }] of commits.entries()) marks.set(sha, changeMarks(diffs[index] ?? ''));
  }
  return marks;
}

/**
 * Finds where the change behind each decision lives now. Code only moves between files that change, so after `since`
 * it is enough to look in those and where it was.
 */
export async function locateChanges(
  survey: Survey,
  memories: Memory[],
  since: { commit: string; paths: Set<string> } | null,
): Promise<Verdict[]> {
  if (memories.length === 0) return [];
  const { repository, commit, tree, cache, known } = survey;
  const formerPaths = (memory: Memory): string[] =>
    unique(((since && known.get(memory.id)) || memory).anchors.map(({ path }) => path));
  const hasMissing = memories.flatMap(formerPaths).some((path) => !tree.blobs.has(path));
  const unmarked = memories.filter(({ id }) => !since || !known.has(id)).flatMap((memory) => commitOf(memory) ?? []);
  const [fresh, renames] = await Promise.all([
    presentCommits(repository, unique(unmarked)).then((shas) => marksByCommit(survey, shas)),
    hasMissing ? renameHistory(repository, since?.commit ?? null, commit) : new Map<string, string>(),
  ]);
  const marksOf = (memory: Memory): number[] => fresh.get(commitOf(memory) ?? '') ?? known.get(memory.id)?.marks ?? [];

  const sightings = new Sightings(memories.flatMap(marksOf));
  const searched = since ? unique([...since.paths, ...memories.flatMap(formerPaths)]) : [...tree.blobs.keys()];
  for await (const [path, text] of tree.texts(searched.filter(isProductCode))) sightings.scan(path, text.split('\n'));

  const found = memories.map((memory) => {
    const files = formerPaths(memory).map((path) => (tree.blobs.has(path) ? path : (renames.get(path) ?? path)));
    return { memory, files, seen: sightings.of(marksOf(memory), files) };
  });
  const unparsed = unique(found.flatMap(({ seen }) => seen.map(({ path }) => path))).filter(
    (path) => !cache[tree.blobs.get(path) ?? ''],
  );
  // Parsing holds the thread, and a worker must go on sending heartbeats.
  for await (const _ of tree.parsed(unparsed, cache)) await setImmediate();

  return found.map(({ memory, files, seen }) => {
    const places = placesOf(seen, (path) => cache[tree.blobs.get(path) ?? ''] ?? []);
    const others = files.filter((path) => !places.some((place) => place.path === path));
    const present = others.filter((path) => tree.blobs.has(path));
    // A decision whose code is gone keeps its last paths, so that it can still be asked about.
    const kept = places.length + present.length > 0 ? present : others;
    const anchors = uniqueBy(
      [...places, ...kept.map((path) => ({ path, symbol: null }))],
      ({ path, symbol }) => `${path}::${symbol}`,
    );
    return { id: memory.id, commit, anchors, marks: marksOf(memory) };
  });
}
