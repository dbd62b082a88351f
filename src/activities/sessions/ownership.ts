import { existsSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { findRepository, originUrl } from '../../adapters/git/repository.ts';
import { parseRemote } from '../../memory/remote-url.ts';
import type { TranscriptHead } from '../../memory/sessions/transcript.ts';
import type { ProjectContext } from '../context.ts';

function isWithin(path: string, folder: string | null): boolean {
  return folder !== null && `${path}${sep}`.startsWith(`${folder}${sep}`);
}

/** Gives the top of the checkout that a transcript was made in, or null if that is not this project's. */
export function topFinder({
  project,
  repository,
  settings,
}: ProjectContext): (file: string, head: TranscriptHead) => Promise<string | null> {
  const identity = project.url && parseRemote(project.url)?.identity;
  const isOwnUrl = (url: string | null): boolean => Boolean(identity && url && parseRemote(url)?.identity === identity);
  const checkouts = new Map<string, Promise<string | null>>();
  const checkoutTop = async (folder: string): Promise<string | null> => {
    const found = await findRepository(folder).catch(() => null);
    if (!found) return null;
    const isMain =
      project.path !== null &&
      existsSync(project.path) &&
      isWithin(found.commonDir, join(realpathSync(project.path), '.git'));
    return found.commonDir === repository.commonDir || isMain || isOwnUrl(await originUrl(found))
      ? found.directory
      : null;
  };
  return async (file, { folder, remoteUrl }) => {
    const given = settings.transcripts;
    const isFiled = given !== null && [project.id, project.name].some((name) => isWithin(file, join(given, name)));
    if (existsSync(folder) && !checkouts.has(folder)) checkouts.set(folder, checkoutTop(folder));
    const top = await checkouts.get(folder);
    // A folder that is gone, or is on another machine, can only be judged by what the transcript says.
    if (top || (checkouts.has(folder) && !isFiled)) return top ?? null;
    if (remoteUrl && identity && !isFiled) return isOwnUrl(remoteUrl) ? folder : null;
    return isWithin(folder, project.path) ? project.path : isFiled ? folder : null;
  };
}
