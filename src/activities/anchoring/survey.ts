import type { Fates } from '../../memory/code/fates.ts';
import type { DiffFilter } from '../../memory/code/port.ts';
import type { Store } from '../../memory/ports.ts';
import type { ProjectContext } from '../context.ts';
import type { SymbolReader } from './symbol-reader.ts';

export const VERIFIED = 'verified';

/** The commit that the stored verdicts are of. */
export interface Verified {
  commit: string;
  /** Of all else that they depend on. */
  recipe: string;
}

export async function verifiedCommit(store: Store): Promise<string | null> {
  return (await store.state<Verified>(VERIFIED))?.commit ?? null;
}

/** What the parts of one verification share. */
export interface Survey extends Pick<ProjectContext, 'repository' | 'store'> {
  commit: string;
  /** The last verified commit and the files that have changed since, or null if all is verified anew. */
  since: { commit: string; paths: Set<string> } | null;
  reader: SymbolReader;
  filter: DiffFilter;
  fates: Fates;
}
