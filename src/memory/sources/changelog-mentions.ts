import { unique } from '../collections.ts';
import type { Mention } from '../records.ts';
import { fixName, pullName, subjectName } from './names.ts';

const REFERENCES =
  /(?<![\w/-])#(?<number>\d+)\b|(?::(?:pr|issue|gh):`|\\#|\/(?:pull|issues)\/)(?<linked>\d+)\b|(?<=[[(/])(?<sha>[0-9a-f]{7,40})(?=[\])])/g;

/** "A regression from #12" speaks of another change than the entry's own. */
const POINTS_ELSEWHERE = /\b(?:from|since|by|of|after|see|(?:introduced|added|made) in|revert\w*|undo\w*)\W{1,3}$/i;

/** The commit that a changelog entry describes, by hash, pull request, issue or subject. */
export function changelogMentions(entry: string): Mention[] {
  const own: string[] = [];
  const others = new Set<string>();
  for (const { groups = {}, index } of entry.matchAll(REFERENCES)) {
    const number = groups.number ?? groups.linked;
    const names = number ? [pullName(number), fixName(number)] : [`commit:${groups.sha}`];
    if (POINTS_ELSEWHERE.test(entry.slice(Math.max(0, index - 20), index))) for (const name of names) others.add(name);
    else own.push(...names);
  }
  const targets = unique(own).filter((name) => !others.has(name));
  return [{ relation: 'repeats', targets: [...targets.slice(0, 8), subjectName(entry)] }];
}
