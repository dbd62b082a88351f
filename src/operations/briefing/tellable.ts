import { isInstructionsPath } from '../../memory/documents/doc-paths.ts';
import { type Item, isMemory, isThread } from '../../memory/items.ts';
import type { HostName } from '../../memory/sessions/hosts.ts';
import { AUTO_MEMORY } from '../../memory/sessions/names.ts';
import { withoutPart } from '../../memory/sources/names.ts';

/** Only what is trusted is pushed to an agent, and not what its host has already given it. */
export function isTellable(item: Item, host: HostName): boolean {
  const [lead = ''] = item.sources.map(withoutPart);
  const isKnown =
    (host === 'claude-code' && lead === AUTO_MEMORY) ||
    (lead.startsWith('doc:') &&
      isInstructionsPath(lead.slice('doc:'.length)) &&
      item.anchors.every(({ path }) => path === '.'));
  return (
    isMemory(item) &&
    item.trusted &&
    !isThread(item) &&
    !item.tags.includes('doubted') &&
    item.status !== 'proposed' &&
    !isKnown
  );
}
