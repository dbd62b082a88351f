import type { Item } from '../../memory/items.ts';
import type { Amendment, Memory } from '../../memory/records.ts';
import { itemOf } from '../reading/items.ts';
import type { Brain, Session } from '../session.ts';

export interface Amended {
  /** `proposed` when an agent asked for what only a person can do. */
  outcome: 'changed' | 'unchanged' | 'proposed';
  item: Item;
}

/** Loaded on demand, so that commands that only read never pay for the secret scanner. */
export async function redacted(texts: string[]): Promise<string[]> {
  const { redact } = await import('../../memory/redaction/redact.ts');
  return (await redact(texts)).map((text) => text.trim());
}

export async function amend(
  session: Session,
  brain: Brain,
  memory: Memory,
  { type, successor = null, note }: { type: Amendment['type']; successor?: string | null; note?: string },
): Promise<Amended> {
  const [safeNote = null] = note ? await redacted([note]) : [];
  const actor = await session.actor();
  await brain.store.write({
    amendments: [{ memoryId: memory.id, type, successor, note: safeNote, actor, date: new Date().toISOString() }],
  });
  return { outcome: type.endsWith('-proposed') ? 'proposed' : 'changed', item: await itemOf(brain, memory) };
}
