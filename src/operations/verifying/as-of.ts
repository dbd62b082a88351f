import { isAncestor, resolveCommit } from '../../adapters/git/refs.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import { byId } from '../../memory/collections.ts';
import { commitId } from '../../memory/ids.ts';
import type { Store } from '../../memory/ports.ts';
import type { Memory, Trace, Verdict } from '../../memory/records.ts';
import { commitsBehind, UNCHECKED } from '../../memory/standing.ts';

/** A decision that a commit ended still holds where the history lacks that commit. */
export async function asOf(
  repository: Repository,
  store: Store,
  commit: string,
  memories: Memory[],
): Promise<Memory[]> {
  const successors = byId(await store.memories(memories.flatMap(({ supersededBy }) => supersededBy ?? [])));
  const then: Memory[] = [];
  for (const memory of memories) {
    const [ending] = commitsBehind(successors.get(memory.supersededBy ?? '') ?? { sources: [] });
    const isLater =
      ending && (await resolveCommit(repository, ending)) && !(await isAncestor(repository, ending, commit));
    then.push(
      isLater
        ? { ...memory, status: 'current', grounds: `nothing has reverted it yet; ${UNCHECKED}`, supersededBy: null }
        : memory,
    );
  }
  return then;
}

export function asVerdicts(commit: string, traces: Map<string, Trace>): Verdict[] {
  return [...traces].map(([sha, trace]) => ({ id: commitId(sha), commit, anchors: [], traced: { sha, trace } }));
}
