import { SymbolReader } from '../../activities/anchoring/symbol-reader.ts';
import { WorkingCode } from '../../adapters/git/working-code.ts';
import { rulingOn } from '../../memory/code/survival.ts';
import { byId, unique } from '../../memory/collections.ts';
import { type Item, isMemory, memoryItem } from '../../memory/items.ts';
import type { Memory, Ruling, Verdict } from '../../memory/records.ts';
import { verdictIdsOf } from '../../memory/standing.ts';
import type { Brain } from '../session.ts';
import { Inspection } from './inspection.ts';
import { itemsOf, successorIds } from './items.ts';

export function inspectionOf({ repository, store }: Brain): Inspection | null {
  return repository && !repository.bare
    ? new Inspection(repository, store, new SymbolReader(new WorkingCode(repository), store))
    : null;
}

/** What is unmerged speaks of another branch's code. */
export function isOnReadersBranch(brain: Brain, branches: string[]): boolean {
  return branches.length === 0 || branches.includes(brain.branch() ?? 'HEAD');
}

/** Gives raw commits the status of their change. */
export async function withCommitStatuses(brain: Brain, items: Item[], verdicts: Map<string, Verdict>): Promise<Item[]> {
  const rulings = items.map(({ id, kind, status }): Ruling | null => {
    const trace = kind === 'commit' && status === null ? verdicts.get(id)?.traced?.trace : undefined;
    return trace
      ? (rulingOn(trace) ?? { status: 'current', grounds: 'nothing later reverts it; it left no code to check' })
      : null;
  });
  const successorOf = await successorIds(brain, rulings);
  return items.map((item, index) => {
    const ruling = rulings[index];
    return ruling
      ? { ...item, status: ruling.status, grounds: ruling.grounds, supersededBy: successorOf(ruling) }
      : item;
  });
}

/** Replaces the verdicts of these memories by what the inspected code says. */
export async function inspectMemories(
  brain: Brain,
  inspection: Inspection,
  memories: Memory[],
  verdicts: Map<string, Verdict>,
): Promise<void> {
  for (const memory of memories.filter(({ branches }) => isOnReadersBranch(brain, branches))) {
    const verdict = await inspection.verdictOn(memory, verdicts);
    if (verdict) verdicts.set(memory.id, verdict);
  }
}

/** The stored verdicts on memories and on raw commits, corrected by the reader's working tree if there is one. */
async function verdictsFor(brain: Brain, memories: Memory[], commitIds: string[]): Promise<Map<string, Verdict>> {
  const inspection = inspectionOf(brain);
  const verdicts = byId(await brain.store.verdicts(unique([...memories.flatMap(verdictIdsOf), ...commitIds])));
  if (!inspection) return verdicts;
  const own = new Set([
    ...memories.filter(({ branches }) => isOnReadersBranch(brain, branches)).flatMap(verdictIdsOf),
    ...commitIds,
  ]);
  await inspection.advanceStored([...verdicts.values()].filter(({ id }) => own.has(id)));
  await inspectMemories(brain, inspection, memories, verdicts);
  return verdicts;
}

/** With the status and anchors that they have in the reader's own working tree. */
export async function checkedMemories(brain: Brain, memories: Memory[]): Promise<Item[]> {
  return itemsOf(brain, memories, await verdictsFor(brain, memories, []));
}

export async function checkedMemory(brain: Brain, memory: Memory): Promise<Item> {
  return (await checkedMemories(brain, [memory]))[0] ?? memoryItem(memory, [], null);
}

/** As `checkedMemories`, for hits that may be raw sources too. */
export async function checked(brain: Brain, items: Item[]): Promise<Item[]> {
  const memories = await brain.store.memories(items.filter(isMemory).map(({ id }) => id));
  const commits = items.filter(({ kind, status }) => kind === 'commit' && status === null);
  const verdicts = await verdictsFor(
    brain,
    memories,
    commits.map(({ id }) => id),
  );
  const fresh = byId(await itemsOf(brain, memories, verdicts));
  return withCommitStatuses(
    brain,
    items.map((item) => fresh.get(item.id) ?? item),
    verdicts,
  );
}
