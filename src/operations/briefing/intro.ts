import { PACK_SHORTLIST } from '../../activities/compile.ts';
import { readHealth } from '../../activities/model/health.ts';
import { sortBy, unique } from '../../memory/collections.ts';
import type { Item } from '../../memory/items.ts';
import { PACK_LIMIT } from '../../memory/pack.ts';
import { type Briefing, compose, itemLine, type Section } from '../../memory/sessions/briefing.ts';
import type { HookEvent } from '../../memory/sessions/event.ts';
import { ago, DAY_MS } from '../../memory/sessions/journal.ts';
import { sessionOf } from '../../memory/sessions/names.ts';
import type { Settings } from '../../memory/settings.ts';
import { itemsById, itemsOf } from '../reading/items.ts';
import { keptMemories, openThreads } from '../reading/kept.ts';
import type { Brain } from '../session.ts';
import { linesOf } from './drift.ts';
import { isTellable } from './tellable.ts';

const INTRO_LIMIT = 2500;
const MOST_KEPT = 15;
const MOST_SESSIONS = 6;
const RECENT_MS = 7 * DAY_MS;
const FOOTER = 'More: brain_recall. Close a finished thread with brain_update.';

/** After a compaction a session needs its own handoff, and otherwise the newest of another. */
async function threadSections(brain: Brain, event: HookEvent): Promise<Section[]> {
  const recent = sortBy(
    (await openThreads(brain, 8 * MOST_SESSIONS, itemsOf)).filter(({ date }) => date >= ago(RECENT_MS)),
    ({ date }) => [-Date.parse(date)],
  );
  const sessionOfItem = ({ sources, id }: Item): string => sessionOf(sources[0] ?? '') ?? id;
  const isOwn = (item: Item): boolean => sessionOfItem(item) === event.session;
  const others = recent.filter((item) => !isOwn(item));
  const sessions = unique(others.map(sessionOfItem)).slice(0, MOST_SESSIONS);
  const own = event.moment === 'start' ? [] : recent.filter(isOwn);
  const shown = [...own, ...others.filter((item) => sessions.includes(sessionOfItem(item)))];
  const lines = (kind: Item['kind']): Section['lines'] =>
    shown.filter((item) => item.kind === kind).map((item) => itemLine(item));
  return [
    {
      heading: own.some(({ kind }) => kind === 'handoff') ? 'Where this session stood:' : 'The last session:',
      lines: lines('handoff').slice(0, 1),
      reserve: 700,
    },
    { heading: 'Open threads:', lines: lines('followup'), reserve: 400 },
  ];
}

/** What a context is told first. A subagent has a task of its own, and gets no threads. */
export async function intro(brain: Brain, event: HookEvent, settings: Settings, told: Set<string>): Promise<Briefing> {
  const tellable = (items: Item[]): Item[] => items.filter((item) => isTellable(item, event.host));
  const kept = tellable(await keptMemories(brain, 2 * MOST_KEPT, itemsOf));
  const { problem } = settings.model === 'none' || event.agent ? { problem: null } : await readHealth(brain.store);
  const trouble = problem
    ? [{ key: 'model problem', text: `Project Brain's model is failing, so its work waits: ${problem}` }]
    : [];
  const packed = settings.briefWithPack
    ? tellable(await itemsById(brain, (await brain.store.state<string[]>(PACK_SHORTLIST)) ?? []))
    : [];
  const withStatus = (wanted: string): Item[] => packed.filter(({ status }) => status === wanted);
  const sections: Section[] = [
    { heading: 'Tell the user:', lines: trouble },
    { heading: 'Kept:', lines: await linesOf(brain, kept), most: MOST_KEPT },
    ...(event.agent ? [] : await threadSections(brain, event)),
    { heading: 'Decisions:', lines: withStatus('current').map((item) => itemLine(item)), reserve: PACK_LIMIT - 600 },
    { heading: 'No longer true:', lines: withStatus('stale').map((item) => itemLine(item)), reserve: 600 },
  ];
  return compose(sections, told, INTRO_LIMIT + (packed.length > 0 ? PACK_LIMIT : 0), FOOTER);
}
