import { watchBranch } from '../../activities/anchoring/branches.ts';
import { defaultBranch, resolveCommit } from '../../adapters/git/refs.ts';
import { WorkingCode } from '../../adapters/git/working-code.ts';
import { readSettingLayers } from '../../adapters/home.ts';
import { effectiveSettings } from '../../memory/settings.ts';
import type { Brain } from '../session.ts';

export interface UnmergedBranch {
  name: string;
  /** Lets a note join the rest when the branch merges. */
  watchFor(note: string): Promise<void>;
}

/** The branch that is checked out, unless that is the default one. */
export async function unmergedBranch({ repository, store, branch }: Brain): Promise<UnmergedBranch | null> {
  const name = branch();
  if (!repository || repository.bare || !name) return null;
  const { defaultBranch: preferred } = effectiveSettings(await readSettingLayers(store));
  const [trunk, tip] = await Promise.all([defaultBranch(repository, preferred), resolveCommit(repository, 'HEAD')]);
  if (!trunk || !tip || trunk.name === name) return null;
  return {
    name,
    watchFor: (note) =>
      watchBranch({ repository, store }, { name, tip, trunk: trunk.commit, code: new WorkingCode(repository), note }),
  };
}
