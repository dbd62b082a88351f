import { isDocPath } from '../../memory/documents/doc-paths.ts';
import { readBlobs, type TrackedFile } from './files.ts';
import type { Repository } from './repository.ts';

const FILES_AT_ONCE = 500;
const LARGEST_FILE_BYTES = 512 * 1024;

/** The paths of these files, and the words of their paths and code. One pass is far faster than a search for each term. */
export async function readVocabulary(
  repository: Repository,
  commit: string,
  files: TrackedFile[],
): Promise<Set<string>> {
  const words = new Set(files.map(({ path }) => path));
  const addWords = (text: string): void => {
    // A matched word is a view that would keep its whole text alive, so the set holds a copy.
    for (const word of text.match(/[A-Za-z_]\w+/g) ?? []) if (!words.has(word)) words.add(structuredClone(word));
  };
  addWords(files.map(({ path }) => path).join(' '));
  const blobs = files.filter(({ path }) => !isDocPath(path)).map(({ blob }) => blob);
  for (let start = 0; start < blobs.length; start += FILES_AT_ONCE) {
    const contents = await readBlobs(repository, commit, blobs.slice(start, start + FILES_AT_ONCE), LARGEST_FILE_BYTES);
    for (const content of contents.values()) if ('text' in content) addWords(content.text);
  }
  return words;
}
