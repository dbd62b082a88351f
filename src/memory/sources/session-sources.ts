import { namedCodeTerms } from '../extraction/code-terms.ts';
import { asTitle } from '../extraction/statement.ts';
import { sourceId } from '../ids.ts';
import type { Finding, MemoryKind, Source } from '../records.ts';
import { ANY_SESSION, sessionOf, sessionRef } from '../sessions/names.ts';
import { anchorsAt, withFinding } from './finding.ts';
import { partOfThreadName } from './names.ts';

export function sessionSource(ref: string, facts: Pick<Source, 'text' | 'date' | 'author'> & Partial<Source>): Source {
  const whole = sessionRef(sessionOf(ref) ?? '');
  return {
    id: sourceId(ref),
    ref,
    kind: 'session',
    title: asTitle(facts.text),
    paths: [],
    codeTerms: [],
    branches: [],
    trusted: true,
    names: [partOfThreadName(whole), ...(ref === whole ? [ANY_SESSION] : [])],
    mentions: [],
    finding: null,
    presence: 'present',
    ...facts,
  };
}

export function sessionFinding(source: Source, kind: MemoryKind, facts: Partial<Finding>): Finding {
  const { text = source.text } = facts;
  return {
    form: 'reasoned',
    origin: 'rule',
    kind,
    title: asTitle(text),
    text,
    reason: null,
    rejected: [],
    evidence: [{ source: source.ref, quote: source.text }],
    codeTerms: namedCodeTerms(text),
    anchors: anchorsAt(source.paths),
    importance: kind === 'correction' ? 4 : 3,
    ...facts,
  };
}

/** A source that is one memory, in an agent's words. Handoffs and threads are each session's own, and never merge. */
export function agentSource(
  ref: string,
  kind: MemoryKind,
  facts: Parameters<typeof sessionSource>[1],
  finding: Partial<Finding> = {},
): Source {
  const source = sessionSource(ref, facts);
  const found = sessionFinding(source, kind, { title: source.title, isAgents: true, ...finding });
  return kind === 'handoff' || kind === 'followup' ? { ...source, finding: found } : withFinding(source, found);
}
