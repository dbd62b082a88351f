import type { Source } from '../records.ts';
import { collapseWhitespace } from '../text.ts';
import { withFinding } from './finding.ts';

export function withoutContent(
  { session: _session, turn: _turn, ...source }: Source,
  presence: 'gone' | 'forgotten',
): Source {
  return { ...source, presence, title: '', text: '', codeTerms: [], paths: [] };
}

/** What remains of a source that left the repository: its finding, so that the memory keeps its quotes. */
export function goneSource(source: Source, grounds: string): Source | null {
  if (!source.finding) return null;
  // It offers its own names as targets, to be taken over by the rebased commit or the renamed record.
  const successors = source.names.filter((name) => /^(?:subject|record):/.test(name));
  return {
    ...withoutContent(source, 'gone'),
    finding: { withdrawn: grounds, ...source.finding },
    mentions: [...source.mentions, { relation: 'repeats', targets: successors }],
  };
}

/** The new reading of a doc section, with what it inherits from the stored one. */
export function revisedSection(next: Source, stored: Source | undefined): Source {
  if (!stored) return next;
  const keepsDate = stored.text === next.text && (next.role === 'guide' || next.role === 'instructions');
  const section = keepsDate ? { ...next, date: stored.date } : next;
  // A model's finding is carried over with its reading, if the text is the same.
  if (next.finding || !stored.finding || (stored.reading && stored.text === next.text)) return section;
  const text = collapseWhitespace(next.text);
  // With its quotes still in place, it was the rules that changed and not the doc.
  if (stored.finding.evidence.every(({ quote }) => text.includes(collapseWhitespace(quote)))) {
    return stored.finding.origin === 'model' ? withFinding(section, stored.finding) : section;
  }
  return withFinding(section, { withdrawn: `${next.paths[0]} no longer says this`, ...stored.finding });
}
