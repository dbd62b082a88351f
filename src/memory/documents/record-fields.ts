import type { Stage } from '../records.ts';
import { type Division, withoutMarkup } from './outline.ts';

const FIELD_NAMES = {
  status:
    /^(?:(?:current |decision |adr )?(?:status|state)|stage|estado|statut|stato|статус|状态|狀態|ステータス|状態|상태)$/i,
  date: /^(?:(?:decision |creation )?date|decided(?: on)?|created|datum|fecha|data|дата|日期|日付|날짜)$/i,
  author: /^(?:authors?|author\(s\)|deciders?|decision.makers?|owners?)$/i,
  supersedes: /^(?:super[sc]ee?des|replaces|obsoletes)$/i,
  supersededBy: /^(?:super[sc]ee?ded|replaced|obsoleted|deprecated).?by$/i,
  number: /^(?:num|number|id|adr)$/i,
  title: /^title$/i,
};

export type FieldName = keyof typeof FIELD_NAMES;
export type Fields = Partial<Record<FieldName, string>>;

const STAGE_WORDS: [Stage, string][] = [
  [
    'superseded',
    'super[sc]ee?ded|replaced|obsoleted by|deprecated by|ersetzt|abgelöst|remplacée?|reemplazad[oa]|substituíd[oa]|замен[её]н[оа]?|已?(?:取代|替代)|置き換え',
  ],
  [
    'deprecated',
    'deprecated|obsolete|retired|outdated|archived|reverted|no longer|veraltet|obsolète|obsolet[oa]|устарел[оа]?|已?(?:弃用|废弃)|非推奨|廃止',
  ],
  [
    'rejected',
    'rejected|declined|withdrawn|abandoned|cancell?ed|dismissed|not (?:accepted|approved|adopted)|won.?t (?:do|fix)|abgelehnt|verworfen|rejetée?|rechazad[oa]|rejeitad[oa]|отклон[её]н[оа]?|已?拒绝|却下',
  ],
  [
    'proposed',
    'propos(?:ed|al)|draft|pending|provisional|(?:in|under|needs) (?:review|discussion|consideration)|review|on hold|deferred|postponed|wip|in progress|open|rfc|not yet|vorgeschlagen|entwurf|proposée?|propuest[oa]|propost[oa]|предложен[оа]?|черновик|提议|提案|草案',
  ],
  [
    'accepted',
    'accepted|approved|implement(?:ed|able)|adopted|agreed|decided|active|final|done|completed?|ratified|amended|akzeptiert|angenommen|acceptée?|aceptad[oa]|aprobad[oa]|aceit[oa]|принят[оа]?|已?(?:接受|采纳|通过)|承認|採用|승인',
  ],
];
const STAGE_WORD = new RegExp(`(?<![a-z])(?:${STAGE_WORDS.map(([, words]) => `(${words})`).join('|')})(?![a-z])`, 'gi');
const PARTLY = /\bpart(?:ial)?ly (?:super[sc]ee?ded|replaced|deprecated)|(?:super[sc]ee?ded|replaced) in part/gi;
const FIELD_LINE =
  /^(?:[-*+|>:]\s*)?[*_]{0,2}([\p{L}() _-]{2,30}?)[*_]{0,2} ?(?::[*_]{0,2}\s*\||::|[:：]|\s*\|)[*_]{0,2}\s*(.*)$/u;

export function withoutPartial(text: string): string {
  return text.replace(PARTLY, 'amended');
}

function stagesIn(line: string): Stage[] {
  const words = withoutMarkup(
    withoutPartial(line)
      .replace(/~~[^~]*~~/g, '')
      .replace(/\[[^[\]]*\]\([^()]*\)/g, (link) => (/\d/.test(link) ? '' : link)),
  );
  return [...words.matchAll(STAGE_WORD)].flatMap((match) => STAGE_WORDS[match.slice(1).findIndex(Boolean)]?.[0] ?? []);
}

/** A template's list of choices, or its note on how to choose. */
function isPlaceholder(line: string): boolean {
  const stages = new Set(stagesIn(line));
  return (
    stages.size > 2 ||
    (stages.size > 1 && /[|/{]|\bor\b/.test(withoutMarkup(line))) ||
    /^[{<]|^\[ \]|^[-*] \[ \]/.test(line)
  );
}

/** The stage that a status states. Of several, such as a dated list, the latest in a record's life counts. */
export function stageOf(status: string): Stage | null {
  const lines = status
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !isPlaceholder(line));
  const stated = lines.flatMap((line, index) => {
    const steps = line.split(/->|→|=>|[,;.] (?=(?:now |then |later )?super[sc]ee?ded)/i);
    const [first] = steps.toReversed().flatMap((step) => stagesIn(step).slice(0, 1));
    // Further lines are prose, unless a stage opens them.
    const opensLine =
      stagesIn(
        line
          .replace(/^[^\p{L}]+/u, '')
          .split(' ', 2)
          .join(' '),
      ).length > 0;
    const isOwnEnd = first === 'superseded' && /^\W*this \w+ (?:is|was|has been) /i.test(line);
    return first && (index === 0 || opensLine || isOwnEnd) ? [first] : [];
  });
  const lifetime: Stage[] = ['superseded', 'deprecated', 'rejected', 'accepted', 'proposed'];
  return lifetime.find((stage) => stated.includes(stage)) ?? null;
}

function fieldNamed(label: string): FieldName | undefined {
  return (Object.keys(FIELD_NAMES) as FieldName[]).find((name) => FIELD_NAMES[name].test(label.trim()));
}

export function proseLines({ lines }: Division): string[] {
  return lines
    .filter(({ kind, text }) => kind === 'prose' && !/^(?: {4}|\t)/.test(text))
    .map(({ text }) => text.trim());
}

function cellsOf(row: string): string[] {
  return row
    .replace(/^\||\|$/g, '')
    .split('|')
    .map((cell) => cell.trim());
}

/** Fields as `Name: value`, as rows of a table, or as its columns. */
function* writtenFields(lines: string[]): Generator<[string, string]> {
  for (const [index, line] of lines.entries()) {
    if (line.length > 1500) continue;
    const labels = /^\|?[\s:|-]*-[\s:|-]*$/.test(lines[index + 1]?.slice(0, 500) ?? '')
      ? cellsOf(line).map(withoutMarkup)
      : [];
    if (labels.filter(fieldNamed).length > 1) {
      const values = cellsOf(lines[index + 2] ?? '');
      yield* labels.map((label, column): [string, string] => [label, values[column] ?? '']);
      continue;
    }
    const [, label, value = ''] = FIELD_LINE.exec(line.replace(/ {2,}/g, ' ')) ?? [];
    if (label)
      yield [
        label,
        value.replace(/\|$/, '').trim() || (lines[index + 1]?.replace(/^[|:]/, '').match(/^[^:|]*$/)?.[0] ?? ''),
      ];
  }
}

const HEADER_TITLE = /^(?:meta\w*|header|info\w*|overview|summary|details|links|related.*)$/i;

/** A record's header fields, from its front matter, the lines under its title, or sections named for them. */
export function readFields(frontMatter: Map<string, string[]>, divisions: Division[]): Fields {
  const fields: Fields = {};
  const note = (label: string, value: string): void => {
    const name = fieldNamed(label);
    if (name && value.trim()) fields[name] ??= value.trim();
  };
  for (const [label, values] of frontMatter) note(label, values.join(', '));
  const firstHeaded = divisions.findIndex(({ level }) => level > 0);
  for (const [index, division] of divisions.entries()) {
    const lines = proseLines(division).slice(0, 80);
    const [label = '', ...inline] = division.title.replace(/^[\d.]+ /, '').split(':');
    if (index <= firstHeaded || firstHeaded < 0 || HEADER_TITLE.test(label) || fieldNamed(label) === 'status') {
      for (const [name, value] of writtenFields(lines)) note(name, value);
    }
    if (division.level <= 3 && fieldNamed(label) !== 'number') note(label, [inline.join(':'), ...lines].join('\n'));
  }
  return fields;
}
