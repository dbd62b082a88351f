import { wordingHash } from '../ids.ts';
import type { Evidence, Finding, Source } from '../records.ts';

const WORDING = 'wording:';

/** A subject without what tools add around it, so that a commit, its backport and its changelog line agree. */
function bareSubject(subject: string): string {
  return subject
    .slice(0, 300)
    .replace(/\]\([^()\s]*\)/g, ']')
    .replace(
      /^\s*(?:[-*+]\s+)?(?:\*\*[^*]{1,40}\*\*:?\s*|(?:feat|fix|perf|refactor|build|chore|docs)(?:\([^)]*\))?!?:\s*)?/i,
      '',
    )
    .replace(/\(\[?(?:backport )?(?:#\d+|[0-9a-f]{7,40})\]?\)/g, '')
    .trim()
    .replace(/\.$/, '');
}

export function subjectName(subject: string): string {
  return `subject:${wordingHash(bareSubject(subject))}`;
}

/** Sources whose findings have the same wording say the same thing. */
export function wordingName(source: Pick<Source, 'role'>, { title, text, reason }: Finding): string {
  // A guide's surrounding text changes with every edit nearby, and is no part of the decision.
  const context = source.role === 'guide' ? '' : text.replace(title, '');
  return WORDING + wordingHash([bareSubject(title), reason, context].join(' | '));
}

/** Two findings that rest on one passage of one source are one. */
export function quoteName({ source, quote }: Evidence): string {
  return WORDING + wordingHash(`${source} ${quote}`);
}

/** What a model's verdict refers to. It lapses when the decision is worded anew. */
export function statementName({ title, text }: Pick<Finding, 'title' | 'text'>): string {
  return `said:${wordingHash(`${title} ${text}`)}`;
}

export function isWordingName(name: string): boolean {
  return name.startsWith(WORDING);
}

/** Every section of a doc answers to this. */
export function sectionOfName(path: string): string {
  return `in:${path}`;
}

/** Every post of a pull request or issue answers to this. */
export function partOfThreadName(ref: string): string {
  return `thread:${ref}`;
}

/** The commit that a pull request became. */
export function pullName(pullRequest: number | string): string {
  return `pull:${pullRequest}`;
}

/** A commit that closes an issue. */
export function fixName(issue: number | string): string {
  return `fix:${issue}`;
}

/** A `#` can also stand in the name of a file. */
export function withoutPart(ref: string): string {
  return ref.replace(/#[^#/]*$(?<!\.(?:md|mdx|mdc|markdown|rst|adoc|asciidoc|txt))/i, '');
}

/** A reference as people read it. Every command that takes a reference accepts this form. */
export function shortRef(ref: string): string {
  return ref.startsWith('commit:') ? ref.slice(0, 'commit:'.length + 10) : ref;
}
