import { sortBy, unique } from '../collections.ts';
import { asTitle } from '../extraction/statement.ts';
import type { Evidence, Finding, Source } from '../records.ts';
import { tokenize } from '../search/tokenize.ts';
import { anchorsAt } from '../sources/finding.ts';
import { collapseWhitespace, escaped, truncate } from '../text.ts';
import type { ExtractedDecision } from './prompts/extract.ts';
import type { Unit } from './units.ts';

const SHORTEST_QUOTE = 8;
const LONGEST_QUOTE = 700;
const MOST_ANCHORS = 8;

/** The quote as the text has it. A model may rewrap lines and straighten quotation marks, but change no word. */
export function findQuote(quote: string, text: string): string | null {
  const wanted = collapseWhitespace(quote).replace(/…$/, '');
  if (wanted.length < SHORTEST_QUOTE || wanted.length > LONGEST_QUOTE) return null;
  const pattern = escaped(wanted)
    .replaceAll(' ', '\\s+')
    .replace(/["“”'‘’]/g, `["“”'‘’]`)
    .replaceAll('‹', '[<‹]')
    .replaceAll('＠', '[@＠]');
  return new RegExp(pattern).exec(text)?.[0] ?? null;
}

/** Whether a phrase is mostly made of words that the sources use, and so is no invention. */
function isDrawnFrom(phrase: string, vocabulary: Set<string>): boolean {
  const terms = tokenize(phrase);
  return terms.length > 0 && terms.filter((term) => vocabulary.has(term)).length * 2 >= terms.length;
}

function locate(quote: string, sources: Source[]): (Evidence & { isTrusted: boolean }) | null {
  for (const { ref, text, trusted } of sources) {
    const found = findQuote(quote, text);
    if (found) return { source: ref, quote: found, isTrusted: trusted };
  }
  return null;
}

/** What a model said of a source, as a finding, or null if the sources do not bear it out. Its terms are checked apart. */
export function groundedFinding(decision: ExtractedDecision, source: Source, unit: Unit): Finding | null {
  const sources = sortBy(
    unit.parts.map((part) => part.source),
    (each) => [each.id !== source.id, !each.trusted],
  );
  const located = locate(decision.quote, sources);
  const wordsOf = (some: Source[]): Set<string> =>
    new Set(some.flatMap(({ title, text, paths }) => tokenize(`${title} ${text} ${paths.join(' ')}`)));
  const vocabulary = wordsOf(sources);
  if (!located || !isDrawnFrom(decision.title, vocabulary)) return null;

  const { isTrusted, ...evidence } = located;
  const rule = source.reading ? source.reading.ruleFinding : source.finding;
  const isRecord = rule?.form === 'record';
  const title = asTitle(decision.title);
  const reason = collapseWhitespace(evidence.quote);
  const own = sources.every(({ trusted }) => trusted) ? vocabulary : wordsOf(sources.filter(({ trusted }) => trusted));
  const words = isTrusted ? own : vocabulary;
  const isSaid = source.kind === 'session';
  const why = isDrawnFrom(decision.why, words) ? truncate(collapseWhitespace(decision.why), 400) : reason;
  const rejected = decision.rejected
    .filter((phrase) => isDrawnFrom(phrase, words))
    .map((phrase) => truncate(collapseWhitespace(phrase), 100));
  return {
    form: rule?.form ?? 'reasoned',
    origin: 'model',
    ...(isSaid && { kind: rule?.kind ?? 'decision' }),
    // A record's title is its name, and its stage is its authors' to state.
    title: isRecord ? rule.title : title,
    text: `${title}. ${why}`,
    reason,
    rejected: unique([...(isRecord ? rule.rejected : []), ...rejected]).slice(0, 6),
    evidence: [evidence],
    codeTerms: [],
    anchors:
      rule?.anchors ??
      anchorsAt(source.kind === 'doc' ? [] : (source.turn?.near ?? source.paths.slice(0, MOST_ANCHORS))),
    importance: isRecord ? rule.importance : Math.min(5, Math.max(isSaid ? 3 : 1, Math.round(decision.importance))),
    ...(isRecord && { stage: rule.stage }),
    ...(source.trusted && !(isTrusted && isDrawnFrom(title, own)) && { isHearsay: true }),
  };
}
