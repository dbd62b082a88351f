import { tracingFilter } from '../../activities/anchoring/replay.ts';
import { verifiedCommit } from '../../activities/anchoring/survey.ts';
import { SymbolReader } from '../../activities/anchoring/symbol-reader.ts';
import { findWord } from '../../adapters/git/changes.ts';
import { CommitCode } from '../../adapters/git/commit-code.ts';
import { resolveCommit } from '../../adapters/git/refs.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import { WorkingCode } from '../../adapters/git/working-code.ts';
import { readSettingLayers } from '../../adapters/home.ts';
import { LANGUAGES } from '../../adapters/symbols/languages.ts';
import type { DiffFilter } from '../../memory/code/port.ts';
import { namesFitting, shortName } from '../../memory/code/symbols.ts';
import { unique } from '../../memory/collections.ts';
import { BrainError } from '../../memory/errors.ts';
import { createPathFilter } from '../../memory/paths/path-filter.ts';
import type { Store } from '../../memory/ports.ts';
import type { Place } from '../../memory/records.ts';
import { effectiveSettings } from '../../memory/settings.ts';

/** A word in more files than this is not worth parsing them all for. */
const MOST_FILES_PARSED = 20;

export async function requireCommit(repository: Repository, revision: string): Promise<string> {
  const commit = await resolveCommit(repository, revision);
  if (!commit) throw new BrainError('usage', `"${revision}" is not a commit, branch or tag of this repository.`);
  return commit;
}

/** The reader's own code: the working tree, or where there is none what was last built. */
export async function readersCode(repository: Repository, store: Store): Promise<SymbolReader> {
  if (!repository.bare) return new SymbolReader(new WorkingCode(repository), store);
  const verified = await verifiedCommit(store);
  const commit = (verified && (await resolveCommit(repository, verified))) || (await requireCommit(repository, 'HEAD'));
  return new SymbolReader(new CommitCode(repository, commit), store);
}

/** For a reader's diffs, which git has already cleared of ignored files. */
export async function readersFilter(store: Store): Promise<DiffFilter> {
  return tracingFilter(createPathFilter([], effectiveSettings(await readSettingLayers(store)).ignore));
}

/** The one symbol of this name in the code, if there is only one. */
export async function uniqueSymbol(repository: Repository, reader: SymbolReader, name: string): Promise<Place | null> {
  const extensions = LANGUAGES.flatMap((language) => language.extensions);
  const uses = await findWord(repository, reader.code.commit, shortName(name.replaceAll('::', '.')), extensions);
  const paths = unique(uses.map(({ path }) => path));
  const files = await reader.parseAll(paths.length <= MOST_FILES_PARSED ? paths : []);
  const [place = null, ...others] = files.flatMap(({ path, symbols }) =>
    namesFitting(symbols, name).map((symbol) => ({ path, symbol })),
  );
  return others.length === 0 ? place : null;
}
