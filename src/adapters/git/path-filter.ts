import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPathFilter, type PathFilter } from '../../memory/paths/path-filter.ts';
import { normalizeText } from '../../memory/text.ts';
import { readBlobs, type TrackedFile } from './files.ts';
import type { Repository } from './repository.ts';

const LARGEST_RULE_FILE_BYTES = 1024 * 1024;

/** The filter that the commit's own `.gitignore` and `.gitattributes` files give, with the clone's excludes. */
export async function loadPathFilter(
  repository: Repository,
  commit: string,
  files: TrackedFile[],
  ignoreSetting: string[],
): Promise<PathFilter> {
  const tracked = files.filter(({ path }) => /(?:^|\/)\.git(?:ignore|attributes)$/.test(path));
  const contents = await readBlobs(
    repository,
    commit,
    tracked.map(({ blob }) => blob),
    LARGEST_RULE_FILE_BYTES,
  );
  const excludes = join(repository.commonDir, 'info', 'exclude');
  const ruleFiles = [
    ...(existsSync(excludes) ? [{ path: '.gitignore', text: readFileSync(excludes, 'utf8') }] : []),
    ...tracked.flatMap(({ path, blob }) => {
      const content = contents.get(blob);
      return content && 'text' in content ? [{ path, text: content.text }] : [];
    }),
  ];
  return createPathFilter(
    ruleFiles.map(({ path, text }) => ({ path, text: normalizeText(text) })),
    ignoreSetting,
  );
}
