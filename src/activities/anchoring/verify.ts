import { treeChanges } from '../../adapters/git/changes.ts';
import { isAncestor, listCommits, resolveCommit } from '../../adapters/git/refs.ts';
import { byId, unique } from '../../memory/collections.ts';
import { enclosing } from '../../memory/links.ts';
import { layerOf } from '../../memory/ports.ts';
import type { ProjectContext } from '../context.ts';
import { type HistoryCursor, historyKey, recipeOf } from '../cursors.ts';
import { writeUnlessForgotten } from '../guarded.ts';
import { scanIds } from '../scan.ts';
import { filterOf } from '../view-reader.ts';
import { followNotes } from './follow-notes.ts';
import { commitOf, locateChanges, type Survey } from './locate-changes.ts';
import { SYMBOL_CACHE, type SymbolCache, Tree } from './tree.ts';

const VERIFIED = 'verified';
const ALL = 100_000_000;

interface Verified {
  commit: string;
  recipe: string;
}

/** The last verified commit, if only what changed since needs a look. */
async function usableBase(
  { repository, settings }: ProjectContext,
  last: Verified | null,
  commit: string,
): Promise<string | null> {
  if (last?.recipe !== recipeOf(settings)) return null;
  return last.commit === commit ||
    ((await resolveCommit(repository, last.commit)) && (await isAncestor(repository, last.commit, commit)))
    ? last.commit
    : null;
}

async function allIds({ store }: ProjectContext): Promise<string[]> {
  const ids: string[] = [];
  for await (const page of scanIds(store)) ids.push(...(await store.verdicts(page)).map(({ id }) => id));
  return ids;
}

/** Brings the anchors of memories up to the default branch's last built commit. */
export async function verify(context: ProjectContext, full: boolean): Promise<void> {
  const { store, repository, settings } = context;
  const [cursor, last, tasks] = await Promise.all([
    store.state<HistoryCursor>(historyKey(null)),
    store.state<Verified>(VERIFIED),
    store.queued('verify', ALL),
  ]);
  const commit = cursor?.commit;
  const base = commit && !full ? await usableBase(context, last, commit) : null;
  if (!commit || (base === commit && tasks.length === 0) || !(await resolveCommit(repository, commit))) return;

  const changed = base ? (await treeChanges(repository, base, commit)).paths : new Set<string>();
  const affected = base
    ? (await store.verdictsAt(unique([...changed].flatMap(enclosing)))).map(({ id }) => id)
    : last
      ? await allIds(context)
      : [];
  const ids = unique([...tasks.map(({ id }) => id), ...affected]);
  const memories = (await store.memories(ids)).filter(
    ({ anchors, branches }) => anchors.length > 0 && branches.length === 0,
  );
  const known = byId(await store.verdicts(ids));
  const verdictOn = await filterOf(context, commit);
  const tree = await Tree.at(repository, commit, verdictOn);
  const cache = (await store.state<SymbolCache>(SYMBOL_CACHE)) ?? {};
  const survey: Survey = { repository, commit, tree, verdictOn, cache, known };

  const decisions = memories.filter((memory) => layerOf(memory) === 'extracted' && commitOf(memory));
  const recent = new Set(base ? await listCommits(repository, [commit], [base]) : []);
  // An old commit that has only now become a decision may live anywhere.
  const isLocal =
    base !== null && decisions.every((memory) => known.has(memory.id) || recent.has(commitOf(memory) ?? ''));
  const verdicts = [
    ...(await locateChanges(survey, decisions, isLocal ? { commit: base, paths: changed } : null)),
    ...(await followNotes(
      survey,
      memories.filter((memory) => layerOf(memory) === 'asserted'),
      last?.commit ?? null,
    )),
  ];

  const blobs = new Set(tree.blobs.values());
  const state = {
    [VERIFIED]: { commit, recipe: recipeOf(settings) },
    [SYMBOL_CACHE]: Object.fromEntries(Object.entries(cache).filter(([blob]) => blobs.has(blob))),
  };
  await writeUnlessForgotten(store, async (_, forgettings) => {
    const alive = forgettings > 0 ? byId(await store.memories(ids)) : byId(memories);
    return { changes: { verdicts: verdicts.filter(({ id }) => alive.has(id)), finish: tasks, state }, result: null };
  });
}
