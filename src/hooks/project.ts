import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { currentBranch, type Repository } from '../adapters/git/repository.ts';
import { brainHome } from '../adapters/home.ts';
import { hasSqliteStorage, openSqliteStorage } from '../adapters/sqlite/storage.ts';
import type { HookEvent } from '../memory/sessions/event.ts';
import type { Journal } from '../memory/sessions/journal.ts';
import { folderAlias, resolveByRepository } from '../operations/projects/identity.ts';
import type { Brain } from '../operations/session.ts';

/** A hook gives up long before its host would. */
const PATIENCE_MS = 700;

/** Reads git's own files, since starting git would take a third of a hook's time. */
function checkoutAt(folder: string): Repository | null {
  for (let directory = realpathSync.native(folder); ; directory = dirname(directory)) {
    const mark = join(directory, '.git');
    const stats = statSync(mark, { throwIfNoEntry: false });
    if (stats) {
      const gitDir = stats.isDirectory()
        ? mark
        : resolve(
            directory,
            readFileSync(mark, 'utf8')
              .replace(/^gitdir:/, '')
              .trim(),
          );
      const pointer = join(gitDir, 'commondir');
      const commonDir = existsSync(pointer) ? resolve(gitDir, readFileSync(pointer, 'utf8').trim()) : gitDir;
      return { directory, gitDir, commonDir, bare: false };
    }
    if (dirname(directory) === directory) return null;
  }
}

/** Null where there is no memory yet. Nothing is created there. */
export async function projectOf({ folder, moment }: HookEvent): Promise<{ brain: Brain; journal(): Journal } | null> {
  const repository = hasSqliteStorage(brainHome()) && existsSync(folder) ? checkoutAt(folder) : null;
  if (!repository) return null;
  const storage = openSqliteStorage(brainHome(), PATIENCE_MS);
  let [project] = (await storage.catalog.find([folderAlias(repository)])).values();
  if (!project && moment !== 'tool') {
    // It may be a new clone of a known project.
    const resolved = await resolveByRepository(storage.catalog, repository);
    if (!resolved.isNew) await storage.catalog.save(resolved.project, resolved.missingAliases);
    project = resolved.isNew ? undefined : resolved.project;
  }
  if (!project || !existsSync(storage.locationOf(project.id))) return null;
  const { journal, ...opened } = await storage.open(project.id);
  const branch = currentBranch(repository);
  return journal
    ? { journal, brain: { ...opened, project, repository, exists: true, isHook: true, branch: () => branch } }
    : null;
}
