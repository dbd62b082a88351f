import type { Styles } from './wording.ts';

/** Something that `check` holds against a change. */
export interface CheckFinding {
  kind: 'undone' | 'violated' | 'no-longer-needed' | 'dead-reference';
  path: string | null;
  line: number | null;
  message: string;
  /** The memory that it is about, with its title, reason and sources. Null for a dead reference. */
  id: string | null;
  title: string | null;
  reason: string | null;
  sources: string[];
}

const HEADINGS: Record<CheckFinding['kind'], string> = {
  undone: 'Undoes a decision',
  violated: 'Breaks a rule',
  'no-longer-needed': 'Ends a premise',
  'dead-reference': 'Outdated instructions',
};

function linesOf({ message, id, title, reason }: CheckFinding): string[] {
  return [message, id && `[${id}] ${title}`, reason && !title?.includes(reason) && `Why: ${reason}`].flatMap(
    (line) => line || [],
  );
}

export function findingText(finding: CheckFinding, styles: Styles): string {
  const place = [finding.path, finding.line].filter(Boolean).join(':');
  return `${place && `${styles.title(place)}: `}${styles.warning(HEADINGS[finding.kind])}: ${linesOf(finding).join('\n  ')}`;
}

/** A workflow command of GitHub Actions. */
export function findingAnnotation(finding: CheckFinding): string {
  const escaped = (text: string, special: RegExp): string => text.replace(special, encodeURIComponent);
  const properties = Object.entries({ file: finding.path, line: finding.line, title: HEADINGS[finding.kind] })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${escaped(String(value), /[%\r\n:,]/g)}`);
  return `::error ${properties.join(',')}::${escaped(linesOf(finding).join('\n'), /[%\r\n]/g)}`;
}
