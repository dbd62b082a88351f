import type { Source } from './records.ts';

/** People abbreviate commit hashes to seven digits or more, so keys hold seven and matching checks the rest. */
const COMMIT_KEY_LENGTH = 'commit:'.length + 7;

function shorten(name: string): string {
  return name.startsWith('commit:') ? name.slice(0, COMMIT_KEY_LENGTH) : name;
}

export function namedKey(name: string): string {
  return `=${shorten(name)}`;
}

export function mentionKey(target: string): string {
  return `>${shorten(target)}`;
}

function targetsOf(source: Source): string[] {
  return source.mentions
    .filter(({ relation }) => relation !== 'closes' && relation !== 'merges' && relation !== 'made')
    .flatMap((mention) => mention.targets);
}

/** The keys under which a store files a source: what it is called, and what it mentions. */
export function keysOf(source: Source): string[] {
  return [...new Set([...source.names.map(namedKey), ...targetsOf(source).map(mentionKey)])];
}

/** The keys of the sources that mention this one, or that it mentions. */
export function neighbourKeysOf(source: Source): string[] {
  return [...source.names.map(mentionKey), ...targetsOf(source).map(namedKey)];
}
