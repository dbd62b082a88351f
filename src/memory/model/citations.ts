import type { Item } from '../items.ts';
import { normalizeText } from '../text.ts';

const CITATION = /\[([0-9a-f]{6,16}(?:[,;] ?[0-9a-f]{6,16})*)\]/gi;
/** The start of a citation, or half a character, whose rest is yet to come. */
const UNFINISHED = /\[[0-9a-f,; ]{0,200}$|[\ud800-\udbff]$/i;

/** Checks an answer as it streams: each citation names a record that was given, and says if that no longer holds. */
export class CitationChecker {
  readonly cited = new Set<Item>();
  readonly #items: Item[];
  #held = '';

  constructor(items: Item[]) {
    this.#items = items;
  }

  /** The text that is safe to show so far. */
  push(text: string): string {
    const whole = this.#held + text;
    this.#held = UNFINISHED.exec(whole)?.[0] ?? '';
    return this.#checked(whole.slice(0, whole.length - this.#held.length));
  }

  end(): string {
    return this.#checked(this.#held);
  }

  #checked(text: string): string {
    return normalizeText(text).replace(CITATION, (_, ids: string) =>
      ids
        .toLowerCase()
        .split(/[,;] ?/)
        .map((id) => this.#citation(id))
        .join(' '),
    );
  }

  #citation(id: string): string {
    const item = this.#items.find((each) => each.id.startsWith(id));
    if (!item) return '(no such record)';
    this.cited.add(item);
    const warnings = [item.status !== 'current' && item.status, !item.trusted && 'unreviewed'].filter(Boolean);
    return `[${item.id}]${warnings.length > 0 ? ` (${warnings.join(', ')})` : ''}`;
  }
}
