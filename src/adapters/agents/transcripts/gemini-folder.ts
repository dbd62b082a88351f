import { hash } from 'node:crypto';
import { basename, join } from 'node:path';
import { fieldsOf, parseFields } from './fields.ts';
import { readText } from './files.ts';

/** A transcript has only a hash of its folder. The path is in a marker above `chats`, and in the list of projects. */
export async function geminiFolder(chats: string, projectHash: string): Promise<string | null> {
  const project = join(chats, '..');
  const marked = (await readText(join(project, '.project_root'))).trim();
  if (marked) return marked;
  const list = parseFields(await readText(join(project, '..', '..', 'projects.json')));
  const projects = Object.entries(fieldsOf(list?.projects));
  const listed =
    projects.find(([folder]) => hash('sha256', folder) === projectHash) ??
    projects.find(([, name]) => name === basename(project));
  return listed?.[0] ?? null;
}
