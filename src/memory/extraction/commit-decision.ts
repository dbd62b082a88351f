import { unique } from '../collections.ts';
import { rejectedAlternatives } from './alternatives.ts';
import { type ChangeKind, changeKind, reachesWholeProject, touchesOnlySupport } from './change-kinds.ts';
import { BREAKING_NOTE, type CommitMessage } from './commit-message.ts';
import {
  clipReason,
  EXPLAINS,
  GIVES_CAUSE,
  jointStrength,
  LONGEST_READ,
  quoteReason,
  SUPPORTS,
  sentenceStrength,
  strongest,
  type Weighed,
  weigh,
} from './reasons.ts';
import { splitPullRequest } from './reverts.ts';
import { proseSentences, type Sentence } from './sentences.ts';
import { asTitle, inContext, type Statement } from './statement.ts';

interface Commit {
  text: string;
  message: CommitMessage;
  paths: string[];
}

const ENOUGH = 0.5;
const WEIGHS_OPTIONS = /\b(?:considered|tried|evaluated|rejected|alternative|decided|chose|opted)\b/i;
const REFERENCE_ONLY = /^(?:this reverts|reverts? |follow.?up to|see |refs?\b|ref:|https?:|thanks)/i;

/**
 * A squash lists its commits as items, each with its body. Their subjects explain nothing of the whole, and neither
 * does the body of one that only tends to tests or to the review.
 */
export function ownSentences({ body, subject }: CommitMessage): Sentence[] {
  const sentences = proseSentences(body.slice(0, LONGEST_READ));
  const isSubject = ({ block }: Sentence): boolean =>
    /^(?:\n\n)?\* $/.test(body.slice(Math.max(0, block.start - 4), block.start)) &&
    /^(?:\n\n|$)/.test(body.slice(block.end, block.end + 2)) &&
    !body.slice(block.start, block.end).includes('\n');
  if (splitPullRequest(subject).pullRequest === null) return sentences;
  let isAside = false;
  return sentences.filter((sentence, index) => {
    if (!isSubject(sentence)) return !isAside;
    const kind = changeKind(sentence.text);
    isAside = index > 0 && (kind.isTrivial || kind.isUpkeep);
    return false;
  });
}

function evidence(strength: number, kind: ChangeKind, paths: string[]): number {
  if (kind.isTrivial) return 0;
  // The subject and the paths say the same when both speak of tests or docs, so the second counts for less.
  const penalty = [0, 0.3, 0.45][Number(kind.isUpkeep) + Number(touchesOnlySupport(paths))] ?? 0;
  return strength + (kind.isSwitch ? 0.3 - penalty / 4 : (kind.isChoice ? 0.25 : 0) - penalty);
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
  const sentences: Weighed[] = weigh(ownSentences(message));
  const best = strongest(sentences);
  const bodyStrength = sentences[best]?.strength ?? 0;
  const subjectStrength = message.reverts?.subject ? 0 : sentenceStrength(subject);
  const strength = Math.max(
    bodyStrength >= SUPPORTS ? jointStrength(sentences) : 0,
    subjectStrength >= GIVES_CAUSE ? subjectStrength : 0,
  );
  if (form === 'reasoned' && strength < SUPPORTS) return null;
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
    rejected: rejectedAlternatives([
      subject,
      ...all.filter((each, position) => position === 0 || reason?.includes(each) || WEIGHS_OPTIONS.test(each)),
    ]),
    quotes: unique([...(reason ? [reason] : []), clipReason(written)]),
    importance: importanceOf(kind, commit),
  };
}
