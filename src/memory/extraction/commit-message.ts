import { unique } from '../collections.ts';
import { findReverted, type Reverted, splitPullRequest } from './reverts.ts';

export interface Trailer {
  key: string;
  value: string;
}

export interface CommitMessage {
  subject: string;
  /** Without trailers and the boilerplate of pull request templates. */
  body: string;
  trailers: Trailer[];
  /** The pull request that this commit is. */
  pullRequest: number | null;
  closes: number[];
  cherryPickedFrom: string[];
  /** Null for a partial revert too, and for a squash that only has a revert among its commits. */
  reverts: Reverted | null;
  breaking: boolean;
}

const TRAILER = /^([A-Za-z][\w-]{0,40}): +(\S.*)$/;
/** Squashes leave these in the middle of a message, so they count wherever they stand. */
const KNOWN_KEY = /-(?:by|to|id|url|on|with|in|revision)$|^(?:cc|pr|link|refs?|bug|issues?|jira|ticket)$/i;
const REFERENCE_KEY = /^(?:fix(?:es|ed)?|close[sd]?|resolve[sd]?|see|related|reverts)$/i;
const REFERENCE = /^(?:[\w./-]*#\d|https?:|[0-9a-f]{7,40}\b|[A-Z]+-\d)/;
const BOOKKEEPING =
  /^(?:(?:(?:fix(?:es|ed)?|close[sd]?|resolve[sd]?|refs?|see|pr|and)(?: issue)?:? (?:[\w./-]{0,100}#\d+(?:,? #\d+)*|https?:\S+)(?:[,.]? |[,.]?$))+$|\(cherry.picked from commit \w+\)$|-{3,}$|[-*] \[[ x]\] |\[(?:ci skip|skip ci)\]$|(?:🤖 )?generated with \[)/i;
const HEADING = /^(?:#{1,6} (.{1,80})|\*\*([^*]{1,80})\*\*:?)$/;
const TEMPLATE_SECTION = /check ?list|type of change|certificate of origin|for (?:contributor|admin) use|screenshots?/i;
const TEMPLATE_HEADING = /^(?:description|summary|overview|changes|what|details|context)\W{0,2}$/i;
const CLOSES =
  /\b(?:fix(?:es|ed)?|close[sd]?|resolve[sd]?)(?: issue)?:? +((?:(?:#|gh-|https?:\/\/[^\s#]{1,200}?\/(?:issues|pull)\/)\d{1,9}\b(?:,? (?:and )?|,)?){1,30})/gi;
const BREAKING_SUBJECT = /^\w+(?:\([^)]{0,60}\))?!:|^\W?breaking(?: change)?[\]:)]|[[(]breaking(?: change)?[\])]/i;
export const BREAKING_NOTE =
  /^(?:[*-] )?(?:BREAKING[ -]CHANGES?|[Bb]reaking [Cc]hanges?|BREAKING):\s*(?!\s|(?:[Nn]one|[Nn]o|[Nn]\/[Aa])\.?$)/m;

export function withoutComments(text: string): string {
  const [first = '', ...others] = text.split('<!--');
  return (
    first +
    others.map((part) => (part.includes('-->') ? `\n\n${part.slice(part.indexOf('-->') + 3)}` : `<!--${part}`)).join('')
  );
}

function trailerOf(line: string, isInLastParagraph: boolean): Trailer | null {
  const [, key, value] = TRAILER.exec(line) ?? [];
  if (!key || !value || /^breaking/i.test(key)) return null;
  const isReference = REFERENCE_KEY.test(key) && REFERENCE.test(value);
  const isCustom = isInLastParagraph && /^[A-Z]\w*-/.test(key);
  return KNOWN_KEY.test(key) || isReference || isCustom ? { key, value } : null;
}

/** What is left out becomes a paragraph break, so each paragraph of the body is a substring of the message. */
function readBody(rest: string): Pick<CommitMessage, 'body' | 'trailers'> {
  const lines = withoutComments(rest).trimEnd().split('\n');
  const lastParagraph = lines.lastIndexOf('');
  const trailers: Trailer[] = [];
  const kept: string[] = [];
  let isInTemplate = false;
  let isInTask = false;
  for (const [index, raw] of lines.entries()) {
    const line = raw.trim();
    const heading = HEADING.exec(line)?.slice(1).find(Boolean);
    if (heading) isInTemplate = TEMPLATE_SECTION.test(heading);
    isInTask = /^[-*] \[[ xX]\] /.test(line) || (isInTask && line !== '' && !/^[-*] /.test(line));
    const trailer = trailerOf(line, index > lastParagraph);
    if (trailer) trailers.push(trailer);
    const isBoilerplate =
      (isInTemplate && !BREAKING_NOTE.test(line)) || isInTask || TEMPLATE_HEADING.test(heading ?? '');
    if (line && !trailer && !isBoilerplate && !BOOKKEEPING.test(line)) kept.push(raw);
    else if (kept.at(-1)) kept.push('');
  }
  return { body: kept.join('\n').trimEnd(), trailers };
}

/** The first line, with the lines that only continue it. */
function subjectLength(message: string): number {
  const wrapped =
    /^[^\n]{45,200}[^\n.)](?:\n(?![\w-]+:|fix|close|refs?\b|see\b|http)[a-z][^\n]{0,200}){1,2}(?=\n\n|$)/.exec(message);
  return wrapped?.[0].length ?? (message.includes('\n') ? message.indexOf('\n') : message.length);
}

export function parseCommitMessage(text: string): CommitMessage {
  const message = text.trim();
  const length = subjectLength(message);
  const subject = message.slice(0, length).replaceAll('\n', ' ').trimEnd();
  const rest = message.slice(length + 1);
  const { body, trailers } = rest ? readBody(rest) : { body: '', trailers: [] };
  const stated = trailers
    .find(({ key }) => /^(?:pr|pr-url|pull-request)$/i.test(key))
    ?.value.match(/(?:#|\/pull\/)(\d{1,9})\b/);
  const closed = [...withoutComments(message).matchAll(CLOSES)].flatMap(
    ([, list = '']) => list.match(/\d+(?=[, ]|$)/g) ?? [],
  );
  return {
    subject,
    body,
    trailers,
    pullRequest: splitPullRequest(subject).pullRequest ?? (stated ? Number(stated[1]) : null),
    closes: unique(closed.map(Number)),
    cherryPickedFrom: unique(rest.match(/(?<=cherry.picked from commit )[0-9a-f]{7,40}\b/g) ?? []),
    reverts: findReverted(subject, rest),
    breaking: BREAKING_SUBJECT.test(subject) || BREAKING_NOTE.test(body),
  };
}

const CHORE_BOT =
  /dependabot|renovate(?:\[bot\]|[ -]?bot|app)|^renovate |greenkeeper|snyk-bot|pyup|depfu|scala-steward|pre-commit-ci|allcontributors|semantic-release|release-please|imgbot|restyled|^(?:hosted )?weblate |^(?:crowdin|transifex)\b/i;
const ANY_BOT = /\[bot\]|\bbot\b|github.actions/i;
const BOT_CHORE =
  /^(?:\S{1,40}: )?(?:bump|release|publish|prepare (?:for )?release|version packages|v?\d+\.\d+|(?:auto.?)?format|regenerate|(?:update|upgrade|sync) .{0,60}(?:dependenc|deps|lock|changelog|translation|contributors|snapshot|version|to v?\d))|^(?:chore|build|fix)\((?:deps|deps-dev|release|i18n)\)|^style\b/i;
const TOOL_SUBJECT =
  /^(?:translated using weblate|added translation using weblate|new crowdin (?:updates|translations)|\[pre-commit\.ci\])/i;

/** Routine work of dependency, release, translation and formatting bots. Other bots, such as coding agents, do real work. */
export function isBotNoise(author: string, email: string, message: CommitMessage): boolean {
  const identity = `${author} ${email}`;
  if (message.reverts) return false;
  return (
    CHORE_BOT.test(identity) ||
    TOOL_SUBJECT.test(message.subject) ||
    (ANY_BOT.test(identity) && BOT_CHORE.test(message.subject))
  );
}
