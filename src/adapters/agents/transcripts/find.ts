import { resolve } from 'node:path';
import { sortBy, uniqueBy } from '../../../memory/collections.ts';
import { type FoundFile, filesBelow } from './files.ts';
import { READERS } from './readers.ts';

/** Where the hosts keep their transcripts, whether they are installed or not. */
export function transcriptRoots(): string[] {
  return [...READERS.values()].flatMap((reader) => reader.roots()).map((root) => resolve(root));
}

/** Every file that may be a transcript, in the order of their paths. None is opened. */
export async function findTranscripts(roots: string[]): Promise<FoundFile[]> {
  const found = await Promise.all(roots.map((root) => filesBelow(resolve(root), /\.jsonl$/)));
  const distinct = uniqueBy(found.flat(), ({ file }) => file);
  return sortBy(distinct, ({ file }) => [file]);
}
