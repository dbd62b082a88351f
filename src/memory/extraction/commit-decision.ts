import { unique } from '../collections.ts';
import { rejectedAlternatives } from './alternatives.ts';
import { type ChangeKind, changeKind, reachesWholeProject, touchesOnlySupport } from './change-kinds.ts';
import { BREAKING_NOTE, type CommitMessage } from './commit-message.ts';
import {
  clipReason,
  EXPLAINS,
  LONGEST_READ,
  quoteReason,
  sentenceStrength,
  strongest,
  type Weighed,
  weigh,
} from './reasons.ts';
import { splitPullRequest } from './reverts.ts';
import { proseSentences } from './sentences.ts';
import { asTitle, inContext, type Statement } from './statement.ts';

interface Commit {
  text: string;
  message: CommitMessage;
  paths: string[];
}

const ENOUGH = 0.55;
const REFERENCE_ONLY = /^(?:this reverts|reverts? |follow.?up to|see |refs?\b|ref:|https?:|thanks)/i;

function evidence(strength: number, kind: ChangeKind, paths: string[]): number {
  if (kind.isTrivial) return 0;
  const penalty = (kind.isUpkeep ? 0.3 : 0) + (touchesOnlySupport(paths) ? 0.3 : 0);
  return (
    strength + (kind.isSwitch ? 0.3 - penalty / 4 : (kind.isChoice ? 0.25 : 0) - penalty) - (kind.isFix ? 0.15 : 0)
  );
}

function importanceOf(kind: ChangeKind, commit: Commit): number {
  const base = kind.isChoice || kind.isSwitch || commit.message.breaking ? 3 : 2;
  return base + (base === 3 && reachesWholeProject(commit.paths) ? 1 : 0) - (kind.isUpkeep ? 1 : 0);
}

export function findCommitDecision(commit: Commit): Statement | null {
  const { text, message, paths } = commit;
  const form = message.reverts ? 'revert' : message.breaking ? 'breaking' : 'reasoned';
  const subject = splitPullRequest(message.subject).rest;
  const written = text.trimStart().slice(0, subject.length);
  const sentences: Weighed[] = weigh(proseSentences(message.body.slice(0, LONGEST_READ)));
  const best = strongest(sentences);
  const bodyStrength = sentences[best]?.strength ?? 0;
  const subjectStrength = message.reverts?.subject ? 0 : sentenceStrength(subject);
  const strength = Math.max(bodyStrength, subjectStrength >= 0.75 ? subjectStrength : 0);
  if (form === 'reasoned' && strength < 0.3) return null;
  const kind = changeKind(subject);
  if (form === 'reasoned' && evidence(strength, kind, paths) < ENOUGH) return null;
  const index =
    best >= 0 ? best : sentences.findIndex((each) => !REFERENCE_ONLY.test(each.text) && !BREAKING_NOTE.test(each.text));
  const inSubject = subjectStrength >= EXPLAINS && subjectStrength > bodyStrength;
  const reason = inSubject ? clipReason(written) : quoteReason(message.body, sentences, index) || null;
  const all = sentences.map((each) => each.text);
  return {
    form,
    title: asTitle(subject),
    text: inContext([`${subject}.`, ...all.slice(0, Math.max(index, 0))], reason ?? ''),
    reason,
    rejected: rejectedAlternatives([subject, ...all]),
    quotes: unique([...(reason ? [reason] : []), clipReason(written)]),
    importance: importanceOf(kind, commit),
  };
}
