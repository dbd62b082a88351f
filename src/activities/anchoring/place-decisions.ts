import { HashedFile } from '../../memory/code/reconcile.ts';
import { symbolAtLine } from '../../memory/code/symbols.ts';
import { WHOLE_FILE } from '../../memory/code/trace.ts';
import { mainPlaces } from '../../memory/code/whereabouts.ts';
import { unique } from '../../memory/collections.ts';
import type { Place, Trace, TracedLine } from '../../memory/records.ts';
import type { Survey } from './survey.ts';

function liveLines(trace: Trace | undefined): TracedLine[] {
  return trace?.lines.filter(({ isRemoval, undone, hash }) => !isRemoval && !undone && hash !== WHOLE_FILE) ?? [];
}

/** Gives the function that says where a commit's change lives now, followed by the other files that it was about. */
export async function placerOf(
  { reader, fates }: Survey,
  traces: (Trace | undefined)[],
): Promise<(trace: Trace | undefined, former: Place[]) => Promise<Place[]>> {
  const parsed = await reader.parseAll(traces.flatMap(liveLines).map(({ path }) => path));
  const files = new Map(
    parsed.map(({ path, lines, symbols }) => [path, { symbols, hashed: new HashedFile(lines.join('\n')) }]),
  );
  return async (trace, former) => {
    const places = mainPlaces(
      liveLines(trace).map(({ path, hash, weight }) => {
        const file = files.get(path);
        return {
          path,
          weight,
          symbol: symbolAtLine(file?.symbols ?? [], file?.hashed.lineOf(hash) ?? 0)?.name ?? null,
        };
      }),
    );
    const [present, gone]: [Place[], Place[]] = [[], []];
    const named = [...former, ...(trace?.lines.filter(({ isRemoval }) => isRemoval) ?? [])];
    for (const path of unique(named.map(({ path }) => fates.of(path).path))) {
      if (!places.some((place) => place.path === path))
        ((await reader.code.has(path)) ? present : gone).push({ path, symbol: null });
    }
    // A decision whose code is gone keeps its last paths, so that it can still be asked about.
    return places.length + present.length > 0 ? [...places, ...present] : gone;
  };
}
