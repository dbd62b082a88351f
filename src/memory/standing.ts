import { rulingOn } from './code/survival.ts';
import { isChangelogPath } from './documents/doc-paths.ts';
import { commitId } from './ids.ts';
import { layerOf } from './ports.ts';
import type { Memory, Ruling, Verdict } from './records.ts';
import { withoutPart } from './sources/names.ts';

export const UNCHECKED = 'not checked against the code';

/** The commits whose code shows whether a decision holds. A guide or record that still states it outranks them. */
export function commitsBehind(memory: Pick<Memory, 'sources'>): string[] {
  const [lead = ''] = memory.sources;
  if (lead.startsWith('doc:') && !isChangelogPath(withoutPart(lead).slice('doc:'.length))) return [];
  return memory.sources.flatMap((ref) => (ref.startsWith('commit:') ? [ref.slice('commit:'.length)] : [])).slice(0, 3);
}

/** Whether the code can say anything of it. */
export function isCheckable({ anchors, codeTerms, premises, rules, ...memory }: Memory): boolean {
  const namesPath = layerOf(memory) === 'extracted' && codeTerms.some((term) => /[./]/.test(term));
  return anchors.length > 0 || namesPath || Boolean(premises?.length || rules?.length);
}

/** The ids of the verdicts that bear on a memory. */
export function verdictIdsOf(memory: Pick<Memory, 'id' | 'sources'>): string[] {
  return [memory.id, ...commitsBehind(memory).map(commitId)];
}

export function isEnded(ruling: Ruling | null | undefined): ruling is Ruling {
  return Boolean(ruling) && ruling?.status !== 'current';
}

/** A failed condition ends a memory. Otherwise a model's word counts, and then the code of any of its commits. */
export function rulingFrom(memory: Pick<Memory, 'id' | 'sources'>, verdicts: Map<string, Verdict>): Ruling | undefined {
  const [own, ...ofCommits] = verdictIdsOf(memory).map((id) => verdicts.get(id));
  if (isEnded(own?.ruling)) return own.ruling;
  const traced = ofCommits.flatMap((verdict) => (verdict?.traced && rulingOn(verdict.traced.trace)) || []);
  return own?.judged ?? traced.find(({ status }) => status === 'current') ?? traced[0] ?? own?.ruling;
}

/** The code can end what the sources hold to be current, and never revives what they have ended. */
export function standingWith(
  { status, grounds }: Pick<Memory, 'status' | 'grounds'>,
  ruling: Ruling | undefined,
): Pick<Memory, 'status' | 'grounds'> {
  if (status !== 'current' || !ruling) return { status, grounds };
  return {
    status: ruling.status,
    grounds: ruling.status === 'current' ? grounds.replace(UNCHECKED, () => ruling.grounds) : ruling.grounds,
  };
}

export const RANKS = { note: 200, holding: 100 };

/** Notes come first, then what holds, and within each the important and the new. */
export function rankOf(memory: Memory, isOver: boolean): number {
  const holds = !isOver && memory.status === 'current' && !memory.tags.includes('doubted');
  const days = Math.floor(Date.parse(memory.date) / 86_400_000) || 0;
  return (
    (layerOf(memory) === 'asserted' || memory.scope === 'personal' ? RANKS.note : holds ? RANKS.holding : 0) +
    memory.importance +
    days / 1e7
  );
}
