import { byId, unique } from '../../memory/collections.ts';
import { sourceId } from '../../memory/ids.ts';
import type { Verdict } from '../../memory/model/prompts/relate.ts';
import { withJudgement } from '../../memory/model/reading.ts';
import { type Changes, layerOf, type Store } from '../../memory/ports.ts';
import type { Amendment, Memory, Source } from '../../memory/records.ts';
import { sourceChanges } from '../source-changes.ts';

export interface Judged {
  earlier: Memory;
  later: Memory;
  verdict: Verdict;
}

const RELATIONS = { same: 'repeats', replaces: 'supersedes', conflicts: 'conflicts' } as const;

function leadId({ sources: [ref = ''] }: Memory): string {
  return sourceId(ref);
}

/** A guide's date is that of its file's last edit, which says nothing of when a passage was decided. */
function settled({ earlier, later, verdict }: Judged, leads: Map<string, Source>): Verdict {
  const isUndated = (memory: Memory): boolean =>
    /^(?:guide|instructions)$/.test(leads.get(leadId(memory))?.role ?? '') && memory.status === 'current';
  const hasNoOrder = Date.parse(earlier.date) === Date.parse(later.date) || isUndated(earlier) || isUndated(later);
  return verdict === 'replaces' && hasNoOrder ? 'conflicts' : verdict;
}

/** Of two that say the same, the note gives way to the evidence. A person's word is never retired: that is proposed. */
function amendmentsFor({ earlier, later, verdict }: Judged, model: string): Amendment[] {
  const base = { actor: { origin: 'model', name: model } as const, date: new Date().toISOString() };
  if (verdict === 'conflicts') {
    const conflict = (one: Memory, other: Memory): Amendment => ({
      ...base,
      memoryId: one.id,
      type: 'conflicts',
      successor: other.id,
      note: null,
    });
    return [conflict(earlier, later), conflict(later, earlier)];
  }
  const standing = (memory: Memory): number => ({ agent: 0, person: 1, rule: 2, model: 2 })[memory.origin];
  const [retired, kept] =
    verdict === 'same' && standing(later) < standing(earlier) && earlier.status === 'current'
      ? [later, earlier]
      : [earlier, later];
  const type = retired.origin === 'person' ? 'supersession-proposed' : 'superseded';
  const note = verdict === 'same' ? 'they say the same' : 'the later one overrides it';
  return kept.status === 'current' && retired.status === 'current'
    ? [{ ...base, memoryId: retired.id, type, successor: kept.id, note }]
    : [];
}

/**
 * A verdict on two extracted memories becomes a mention of the later source, from which both are derived again.
 * One that involves a note becomes an amendment, which never takes the place of another.
 */
export async function verdictChanges(store: Store, all: Judged[], model: string): Promise<Changes> {
  const related = all.filter(({ verdict }) => verdict !== 'unrelated');
  const memories = related.flatMap(({ earlier, later }) => [earlier, later]);
  const [sources, existing] = await Promise.all([
    store.sources(unique(memories.map(leadId))),
    store.amendments(memories.map(({ id }) => id)),
  ]);
  const leads = byId(sources);
  const revised = new Map<string, Source>();
  const amendments: Amendment[] = [];
  for (const judged of related) {
    const { earlier, later } = judged;
    const verdict = settled(judged, leads);
    const [old, source] = [leads.get(leadId(earlier))?.finding, revised.get(leadId(later)) ?? leads.get(leadId(later))];
    if (layerOf(earlier) === 'asserted' || layerOf(later) === 'asserted') {
      const isRetired = (id: string | null): boolean =>
        [...existing, ...amendments].some(({ memoryId, type }) => memoryId === id && type === 'superseded');
      const isTaken = ({ memoryId, type }: Amendment): boolean =>
        [...existing, ...amendments].some(
          (each) => each.memoryId === memoryId && (each.type === type || each.type === 'declined'),
        );
      // A choice that comes back is a new one, and must not give way to its own retired predecessor.
      amendments.push(
        ...amendmentsFor({ ...judged, verdict }, model).filter(
          (each) =>
            !isTaken(each) && !isRetired(each.memoryId) && !(each.successor === earlier.id && isRetired(earlier.id)),
        ),
      );
    } else if (old && source && verdict !== 'unrelated') {
      revised.set(source.id, withJudgement(source, RELATIONS[verdict], old));
    }
  }
  const changes = await sourceChanges(
    store,
    Array.from(revised.values(), (next) => ({ stored: leads.get(next.id), next })),
  );
  return { ...changes, enqueue: changes.enqueue?.filter(({ step }) => step !== 'extract'), amendments };
}
