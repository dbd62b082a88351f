import { basename, join, resolve } from 'node:path';
import { sortBy } from '../../../memory/collections.ts';
import { readFrontMatter } from '../../../memory/documents/front-matter.ts';
import { readOutline } from '../../../memory/documents/outline.ts';
import type { AgentNote } from '../../../memory/sessions/transcript.ts';
import { collapseWhitespace, normalizeText } from '../../../memory/text.ts';
import { claudeProjects } from './claude-code.ts';
import { type FoundFile, filesBelow, readText } from './files.ts';
import { tidyText } from './tidy.ts';

const FACT_FILE = /^(?!MEMORY\.md$)[^.].*\.md$/i;
const LARGEST_NOTE = 1024 * 1024;
const LONGEST_TITLE = 300;
const LONGEST_FOLDER_NAME = 200;
/** At the top level, or under `metadata` in either of YAML's styles. */
const TYPE = /^(?:[ \t]*|metadata:[ \t]*\{(?:[^\n]{0,300},)? ?)type:[ \t]*["']?([\w-]{1,40})/im;

/** As Claude Code names it: a name that is too long ends in a hash of the path. */
function folderNameOf(root: string): string {
  const name = root.replace(/[^a-zA-Z\d]/g, '-');
  if (name.length <= LONGEST_FOLDER_NAME) return name;
  const hash = root.split('').reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return `${name.slice(0, LONGEST_FOLDER_NAME)}-${Math.abs(hash).toString(36)}`;
}

async function readNote({ file, modified }: FoundFile): Promise<AgentNote | null> {
  const whole = normalizeText(await readText(file)).trimStart();
  const { frontMatter, divisions } = readOutline('markdown', whole);
  const fields = readFrontMatter(frontMatter);
  const [name, description] = [fields.get('name')?.join(' '), fields.get('description')?.join(' ')];
  const first = divisions.flatMap(({ heading, lines }) => heading ?? lines[0] ?? [])[0];
  const text = tidyText(first ? whole.slice(first.start) : '') || tidyText(description ?? '');
  if (!text) return null;
  // The name is mostly a slug, while the description states the fact.
  const titles = [description, name, divisions.find(({ heading }) => heading)?.title, basename(file).slice(0, -3)];
  return {
    file,
    title: collapseWhitespace(titles.map((title) => tidyText(title ?? '', LONGEST_TITLE)).find(Boolean) ?? ''),
    text,
    type: TYPE.exec(frontMatter)?.[1]?.toLowerCase() ?? null,
    date: new Date(modified).toISOString(),
  };
}

/** The facts in Claude Code's auto memory. Worktrees share it, so the root is that of the main one. */
export async function readAgentNotes(repositoryRoot: string): Promise<AgentNote[]> {
  const files = await filesBelow(join(claudeProjects(), folderNameOf(resolve(repositoryRoot)), 'memory'), FACT_FILE);
  const notes: AgentNote[] = [];
  for (const found of sortBy(files, ({ file }) => [file])) {
    const note = found.size <= LARGEST_NOTE ? await readNote(found) : null;
    if (note) notes.push(note);
  }
  return notes;
}
