import { groupBy, unique } from '../collections.ts';
import type { Source } from '../records.ts';
import type { Resolver } from './mentions.ts';

/** For each memory, the others that it was judged to conflict with, from either side. */
export function conflictsAmong(
  family: Source[],
  resolve: Resolver,
  memoryIds: Map<Source, string>,
): Map<string, string[]> {
  const pairs = family.flatMap((source) =>
    source.mentions
      .filter(({ relation }) => relation === 'conflicts')
      .flatMap((mention) => resolve(source, mention)?.matches ?? [])
      .map((match) => unique([source, match].flatMap((side) => memoryIds.get(side) ?? []))),
  );
  const sides = groupBy(pairs, (pair) => pair);
  return new Map(
    Array.from(sides, ([id, own]) => [
      id,
      unique(own.flat())
        .filter((other) => other !== id)
        .sort(),
    ]),
  );
}
