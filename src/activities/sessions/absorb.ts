import { whereaboutsOf } from '../../adapters/agents/whereabouts.ts';
import { resolveCommit } from '../../adapters/git/refs.ts';
import { byId } from '../../memory/collections.ts';
import { isInstructionsPath } from '../../memory/documents/doc-paths.ts';
import { forgottenSource, tombstoneKey } from '../../memory/forgetting.ts';
import { sourceId } from '../../memory/ids.ts';
import type { PathFilter } from '../../memory/paths/path-filter.ts';
import type { Source } from '../../memory/records.ts';
import { cleaned } from '../../memory/sessions/cleaning.ts';
import { Digest, headRef, type Speakers, turnRef } from '../../memory/sessions/digest.ts';
import { ago, DAY_MS } from '../../memory/sessions/journal.ts';
import { sessionRef } from '../../memory/sessions/names.ts';
import type { Entry } from '../../memory/sessions/transcript.ts';
import { collapseWhitespace } from '../../memory/text.ts';
import type { ProjectContext } from '../context.ts';
import { type HistoryCursor, historyKey } from '../cursors.ts';
import { writeUnlessForgotten } from '../guarded.ts';
import { countNew, sourceChanges } from '../source-changes.ts';
import { filterOf, readerAt } from '../view-reader.ts';
import { CHANGED_SESSIONS } from './handoffs.ts';
import { outlastsRetention } from './tidy.ts';

/** What is needed to read any session of a project. */
export interface Background {
  verdictOn: PathFilter;
  /** Whether the project's instruction files say this already. People paste them, and that adds nothing. */
  isWritten(sentence: string): boolean;
}

export async function backgroundOf(context: ProjectContext): Promise<Background> {
  const { store, repository } = context;
  const commit = await resolveCommit(
    repository,
    (await store.state<HistoryCursor>(historyKey(null)))?.commit ?? 'HEAD',
  );
  const plain = (text: string): string => collapseWhitespace(text).toLowerCase();
  let written = '';
  const code = commit ? readerAt(context, commit).code : null;
  for await (const [, text] of code?.texts((await code.paths()).filter(isInstructionsPath)) ?? [])
    written += `${plain(text)}\n`;
  return { verdictOn: await filterOf(context, commit), isWritten: (sentence) => written.includes(plain(sentence)) };
}

export interface Stretch {
  speakers: Speakers;
  /** The top of the checkout, and the folder that the session ran in. */
  top: string;
  folder: string;
  entries: Entry[];
  isFromStart: boolean;
  /** The cursor that is stored with it. */
  state: Record<string, unknown>;
}

async function withCommits({ repository }: ProjectContext, source: Source): Promise<Source> {
  const made = source.turn?.steps.flatMap((step) => (step.type === 'ran' && !step.failed && step.output) || []) ?? [];
  const shas = (await Promise.all(made.map((short) => resolveCommit(repository, short)))).filter((sha) => sha !== null);
  if (shas.length === 0) return source;
  const others = source.mentions.filter(({ relation }) => relation !== 'made');
  return { ...source, mentions: [...others, { relation: 'made', targets: shas.map((sha) => `commit:${sha}`) }] };
}

/** Stores a stretch of one session with its cursor, and gives the number of new sources. */
export async function absorb(
  context: ProjectContext,
  { verdictOn, isWritten }: Background,
  stretch: Stretch,
): Promise<number> {
  const { store, settings } = context;
  const { speakers, top, folder, isFromStart } = stretch;
  const entries = await cleaned(stretch.entries, whereaboutsOf(top, folder, verdictOn));
  const oldest = ago(settings.keepDays * DAY_MS);
  return writeUnlessForgotten(store, async (forgotten) => {
    if (entries.length === 0 || forgotten.has(tombstoneKey.source(sessionRef(speakers.session))))
      return { changes: { state: stretch.state }, result: 0 };
    const [head] = isFromStart ? [] : await store.sources([sourceId(headRef(speakers))]);
    const [turn] = head?.session ? await store.sources([sourceId(turnRef(speakers, head.session.turns))]) : [];
    const digest = new Digest(speakers, isWritten, { head, turn });
    for (const entry of entries) digest.take(entry);

    const isKept = (source: Source): boolean =>
      !source.turn || source.date >= oldest || outlastsRetention(source, settings);
    const sources = await Promise.all(
      digest
        .sources()
        .filter(isKept)
        .map((source) => withCommits(context, source)),
    );
    const stored = byId(await store.sources(sources.map(({ id }) => id)));
    const revisions = sources.map((source) => ({
      stored: stored.get(source.id),
      next: forgotten.covers(source) ? forgottenSource(source) : source,
    }));
    const changed = new Set(await store.state<string[]>(CHANGED_SESSIONS));
    if (!speakers.subagent) changed.add(speakers.session);
    return {
      changes: {
        ...(await sourceChanges(store, revisions)),
        state: { ...stretch.state, [CHANGED_SESSIONS]: [...changed] },
      },
      result: countNew(revisions),
    };
  });
}
