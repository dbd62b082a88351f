import { groupBy } from '../collections.ts';
import { namedKey } from '../keys.ts';
import type { Mention, Source } from '../records.ts';

export interface Resolution {
  target: string;
  matches: Source[];
}

export type Resolver = (from: Source, mention: Mention) => Resolution | null;

function answersTo(source: Source, target: string): boolean {
  return !target.startsWith('commit:') || source.ref.startsWith(target);
}

/** Finds what a mention means among `sources`: the others that answer to the first target that any does. */
export function resolverFor(sources: Source[]): Resolver {
  const named = groupBy(sources, (source) => [...new Set(source.names.map(namedKey))]);
  return (from, { targets }) => {
    let gone: Resolution | null = null;
    for (const target of targets) {
      const all = (named.get(namedKey(target)) ?? []).filter((source) => source !== from && answersTo(source, target));
      const matches = all.filter((source) => source.presence !== 'gone');
      if (matches.length > 0) return { target, matches };
      if (all.length > 0) gone ??= { target, matches: all };
    }
    return gone;
  };
}
