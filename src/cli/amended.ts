import { headline, type Styles } from '../memory/wording.ts';
import type { Amended } from '../operations/asserting/amend.ts';

export function describeAmended({ outcome, item }: Amended, styles: Styles): string {
  return `${outcome === 'unchanged' ? 'No change: ' : ''}${headline(item, styles)}`;
}
