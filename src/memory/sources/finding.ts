import { namedCodeTerms } from '../extraction/code-terms.ts';
import type { Statement } from '../extraction/statement.ts';
import type { Anchor, Evidence, Finding, Source } from '../records.ts';
import { collapseWhitespace } from '../text.ts';
import { statementName, wordingName } from './names.ts';

export function anchorsAt(paths: string[]): Anchor[] {
  return paths.map((path) => ({ path, symbol: null, fingerprint: null }));
}

/** No evidence, no memory: a quote counts only if one of the sources really holds it. */
export function locateQuotes(quotes: string[], sources: Pick<Source, 'ref' | 'text'>[]): Evidence[] {
  return quotes.flatMap((quote) => {
    const source = sources.find(({ text }) => quote && text.includes(quote));
    return source ? [{ source: source.ref, quote }] : [];
  });
}

export function findingOf(statement: Statement | null, source: Source, anchors: Anchor[]): Finding | null {
  const evidence = locateQuotes(statement?.quotes ?? [], [source]);
  if (!statement || evidence.length === 0) return null;
  const { form, title, text, reason, rejected, importance } = statement;
  return {
    form,
    origin: 'rule',
    title,
    text,
    reason: reason && collapseWhitespace(reason),
    rejected,
    evidence,
    codeTerms: namedCodeTerms(`${title}\n${text}`),
    anchors,
    importance,
  };
}

/** Attaches a finding, with the name by which sources that say the same thing find each other. */
export function withFinding(source: Source, finding: Finding | null): Source {
  if (!finding) return source;
  const wording = wordingName(source, finding);
  return {
    ...source,
    finding,
    names: [...source.names, wording, statementName(finding)],
    mentions: [...source.mentions, { relation: 'repeats', targets: [wording] }],
  };
}
