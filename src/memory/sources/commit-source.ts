import { findCommitDecision } from '../extraction/commit-decision.ts';
import type { CommitMessage } from '../extraction/commit-message.ts';
import { sourceId } from '../ids.ts';
import type { Mention, Source } from '../records.ts';
import { truncate } from '../text.ts';
import { anchorsAt, findingOf, withFinding } from './finding.ts';
import { fixName, pullName, subjectName } from './names.ts';

const MOST_ANCHORS = 8;
const LONGEST_TITLE = 200;

/** A commit whose texts have been redacted. */
export interface CommitFacts {
  sha: string;
  author: string;
  date: string;
  landed: string;
  text: string;
  message: CommitMessage;
  paths: string[];
  codeTerms: string[];
  diffIncomplete: boolean;
}

function revertMentions({ reverts }: CommitMessage): Mention[] {
  if (!reverts) return [];
  const commits = reverts.commits.map((sha) => `commit:${sha}`);
  const pulls = reverts.pullRequest ? [pullName(reverts.pullRequest)] : [];
  if (commits.length > 1)
    return [...commits, ...pulls].map((target) => ({ relation: 'supersedes', targets: [target] }));
  // A rebase or a squash can leave the stated hash outside the history.
  const targets = [...commits, ...pulls, ...(reverts.subject ? [subjectName(reverts.subject)] : [])];
  return [{ relation: 'supersedes', targets }];
}

export function commitSource(commit: CommitFacts, branches: string[]): Source {
  const { sha, message, text, paths } = commit;
  const ref = `commit:${sha}`;
  const source: Source = {
    id: sourceId(ref),
    ref,
    kind: 'commit',
    title: truncate(message.subject, LONGEST_TITLE),
    text,
    date: commit.date,
    author: commit.author,
    paths,
    codeTerms: commit.codeTerms,
    branches,
    trusted: true,
    names: [
      ref,
      subjectName(message.subject),
      ...(message.pullRequest ? [pullName(message.pullRequest)] : []),
      ...message.closes.map(fixName),
    ],
    mentions: [
      ...message.cherryPickedFrom.map((picked): Mention => ({ relation: 'repeats', targets: [`commit:${picked}`] })),
      ...message.closes.map((issue): Mention => ({ relation: 'closes', targets: [`issue:${issue}`] })),
      ...revertMentions(message),
    ],
    finding: null,
    presence: 'present',
    landed: commit.landed,
    diffIncomplete: commit.diffIncomplete,
  };
  const statement = findCommitDecision({ text, message, paths });
  return withFinding(source, findingOf(statement, source, anchorsAt(paths.slice(0, MOST_ANCHORS))));
}
