import { unique } from '../collections.ts';

/** What a commit undoes as a whole. */
export interface Reverted {
  /** Lower case, 7 to 40 hexadecimal digits. */
  commits: string[];
  subject: string | null;
  pullRequest: number | null;
}

const QUOTED = /^(?:\S{1,40}: |\[[^\]]{1,40}\] )?(revert|reapply):? ["“'](.+)["”']\.?$/i;
const CONVENTIONAL = /^revert(?:\([^)]{0,40}\))?!?: (.+)$/i;
const NAMED =
  /^(?:\S{1,40}: )?revert(?:s|ed|ing)?:? (?:commit |pr |pull request )?(?:#(\d{1,9})|([0-9a-f]{7,40}))(?:\.?$|[,:]? (?:\(|"|because|as|since|due))/i;
const PARTIAL =
  /\b(?:partial(?:ly)?|partly|mostly)[ -]revert|\brevert(?:s|ed|ing)? (?:only |a |the )?(?:parts?|portions?|some|most|half) (?:of|from)\b|\breverts?\b[^\n]{0,100}\b(?:partially|in part|except)\b/i;
const COMMIT_LINE =
  /(?:\bthis (?:commit |change |patch )?|^)reverts:?\s+(?:commits?\s+)?((?:[0-9a-f]{7,40}\b(?:,?\s+(?:and\s+)?)?){1,20})(?!'s)/gim;
const REFS_LINE = /^refs?: ((?:[0-9a-f]{7,40}\b[, ]{0,2}){1,20})$/gim;
const PULL_REQUEST_LINE = /^(?:this )?reverts (?:pr )?(?:[\w.-]+\/[\w.-]+)?#(\d{1,9})\b/im;

export function splitPullRequest(subject: string): { rest: string; pullRequest: number | null } {
  const match = /\(#(\d{1,9})\)$/.exec(subject);
  return { rest: subject.slice(0, match?.index).trimEnd(), pullRequest: match ? Number(match[1]) : null };
}

function commitsIn(text: string, line: RegExp): string[] {
  return [...text.matchAll(line)].flatMap((match) => match[1]?.toLowerCase().match(/[0-9a-f]{7,40}/g) ?? []);
}

/** Of a squashed list of commits, only the text above the list and an item that repeats the subject speak for the whole. */
function ownText(subject: string, rest: string): string {
  const [above = '', ...items] = rest.split(/^(?=\* |[-+] revert|commit [0-9a-f]{40}$)/im);
  return [above, ...items.filter((item) => /^revert|^reapply/i.test(subject) && item.startsWith(subject, 2))].join(
    '\n',
  );
}

/** `rest` is the message after its subject, trailers included. */
export function findReverted(fullSubject: string, rest: string): Reverted | null {
  if (!/revert|reapply/i.test(fullSubject) && !/reverts/i.test(rest)) return null;
  const subject = splitPullRequest(fullSubject).rest;
  const own = ownText(subject, rest);
  if (PARTIAL.test(`${subject}\n${own}`)) return null;
  const [, verb, quoted] = QUOTED.exec(subject) ?? [];
  const [, namedPullRequest, namedCommit] = NAMED.exec(subject) ?? [];
  const conventional = namedPullRequest || namedCommit ? undefined : CONVENTIONAL.exec(subject)?.[1];
  // Git words the revert of a revert as "Reapply", so what it undoes is the revert.
  const target = verb?.toLowerCase() === 'reapply' ? `Revert "${quoted}"` : (quoted ?? conventional ?? null);
  const commits = unique([
    ...commitsIn(own, COMMIT_LINE),
    ...(conventional ? commitsIn(own, REFS_LINE) : []),
    ...(namedCommit ? [namedCommit.toLowerCase()] : []),
  ]);
  const number = PULL_REQUEST_LINE.exec(own)?.[1] ?? namedPullRequest;
  const pullRequest = number ? Number(number) : splitPullRequest(target ?? '').pullRequest;
  return commits.length > 0 || target || pullRequest ? { commits, subject: target, pullRequest } : null;
}
