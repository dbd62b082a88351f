import { isDocPath } from '../documents/doc-paths.ts';
import type { Code } from './port.ts';

/** These paths, and the words of them and of their code. One pass is far faster than a search for each term. */
export async function readVocabulary(code: Code, paths: string[]): Promise<Set<string>> {
  const words = new Set(paths);
  const addWords = (text: string): void => {
    // A matched word is a view that would keep its whole text alive, so the set holds a copy.
    for (const word of text.match(/[A-Za-z_]\w+/g) ?? []) if (!words.has(word)) words.add(structuredClone(word));
  };
  addWords(paths.join(' '));
  for await (const [, text] of code.texts(paths.filter((path) => !isDocPath(path)))) addWords(text);
  return words;
}
