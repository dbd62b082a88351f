import { basename } from 'node:path';
import { readAgentNotes } from '../../adapters/agents/transcripts/auto-memory.ts';
import { byId } from '../../memory/collections.ts';
import { asTitle, LONGEST_TEXT } from '../../memory/extraction/statement.ts';
import { forgottenSource } from '../../memory/forgetting.ts';
import { namedKey } from '../../memory/keys.ts';
import type { Source } from '../../memory/records.ts';
import { redact } from '../../memory/redaction/redact.ts';
import { withoutBriefings } from '../../memory/sessions/cleaning.ts';
import { AUTO_MEMORY } from '../../memory/sessions/names.ts';
import { partOfThreadName } from '../../memory/sources/names.ts';
import { agentSource } from '../../memory/sources/session-sources.ts';
import { collapseWhitespace, truncate } from '../../memory/text.ts';
import type { ProjectContext } from '../context.ts';
import { writeUnlessForgotten } from '../guarded.ts';
import { countNew, leaving, sourceChanges } from '../source-changes.ts';

/** Reads Claude Code's own memory of the project, so that other agents have it too. What it knows of its user stays there. */
export async function ingestAgentNotes({ project, store, isMirror }: ProjectContext): Promise<number> {
  if (isMirror || !project.path) return 0;
  const notes = (await readAgentNotes(project.path)).filter(({ type }) => type !== 'user');
  const texts = await redact(notes.flatMap(({ title, text }) => [title, withoutBriefings(text)]));
  const sources = notes.flatMap(({ file, type, date }, index): Source[] => {
    const [title = '', text = ''] = texts.slice(2 * index, 2 * index + 2).map((each) => each.trim());
    const ref = `${AUTO_MEMORY}#${basename(file, '.md').replace(/[^\p{L}\p{N}_-]/gu, '-')}`;
    const finding = { text: truncate(collapseWhitespace(text), LONGEST_TEXT), importance: 3 };
    return text
      ? [
          agentSource(
            ref,
            type === 'feedback' ? 'correction' : 'fact',
            { title: asTitle(title || text), text, date, author: 'claude-code' },
            finding,
          ),
        ]
      : [];
  });
  return writeUnlessForgotten(store, async (forgotten) => {
    const [stored, now] = [byId(await store.sourcesByKey([namedKey(partOfThreadName(AUTO_MEMORY))])), byId(sources)];
    const revisions = [
      ...sources.map((source) => ({
        stored: stored.get(source.id),
        next: forgotten.covers(source) ? forgottenSource(source) : source,
      })),
      ...[...stored.values()]
        .filter(({ id }) => !now.has(id))
        .map((source) => leaving(source, null, "Claude Code's memory no longer says this")),
    ];
    return { changes: await sourceChanges(store, revisions), result: countNew(revisions) };
  });
}
