const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH = `(?<month>${MONTHS.join('|')})[a-z]{0,6}\\.?`;
const DAY = '(?<day>\\d{1,2})(?:st|nd|rd|th)?';
const YEAR = '(?<year>(?:19|20)\\d\\d)';

/** The most precise spellings come first. */
const SPELLINGS = [
  `${YEAR} ?[-/.年] ?(?<month>\\d{1,2}) ?[-/.月] ?(?<day>\\d{1,2})(?!\\d)`,
  `${YEAR}[- ]${MONTH}[- ]${DAY}\\b`,
  `${DAY}\\.?[- ](?:of )?${MONTH},?[- ]${YEAR}`,
  `${MONTH} ${DAY},? ${YEAR}`,
  `(?<day>\\d{1,2})\\.(?<month>\\d{1,2})\\.${YEAR}`,
  `(?<first>\\d{1,2})[-/](?<second>\\d{1,2})[-/]${YEAR}`,
  `${YEAR}(?<month>[01]\\d)(?<day>[0-3]\\d)\\b`,
  `${MONTH},? ${YEAR}`,
  `${YEAR}-(?<month>[01]\\d)(?![\\d-])`,
].map((spelling) => new RegExp(`(?<![\\w.])${spelling}`, 'i'));

function isoDate(year: string, month: number, day: number | null): string | null {
  const date = new Date(Date.UTC(Number(year), month - 1, day ?? 1));
  return date.getUTCMonth() === month - 1 ? date.toISOString().slice(0, day === null ? 7 : 10) : null;
}

/** The date in a short text, as precise as it is written. `03/04/2024` gives none: it could be March or April. */
export function findDate(text: string): string | null {
  for (const spelling of SPELLINGS) {
    const { year, month = '', day, first, second } = spelling.exec(text.slice(0, 400))?.groups ?? {};
    if (!year) continue;
    if (!first)
      return isoDate(year, Number(month) || MONTHS.indexOf(month.toLowerCase()) + 1, day ? Number(day) : null);
    const [low = 0, high = 0] = [Number(first), Number(second)].sort((a, b) => a - b);
    return high > 12 || low === high ? isoDate(year, low, high) : null;
  }
  return null;
}
