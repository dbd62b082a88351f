import { type Briefing, compose } from '../memory/sessions/briefing.ts';
import { type Whereabouts, withoutBriefings } from '../memory/sessions/cleaning.ts';
import type { HookEvent } from '../memory/sessions/event.ts';
import type { Journal } from '../memory/sessions/journal.ts';
import type { Settings } from '../memory/settings.ts';
import { estimateTokens } from '../memory/text.ts';
import { aboutFiles, clashesIn } from './briefing/about-files.ts';
import { intro } from './briefing/intro.ts';
import { filesOf } from './observe.ts';
import type { Brain } from './session.ts';

const INTRODUCED = 'introduced';
const LONGEST_BRIEFING = 1800;

export interface Occasion {
  brain: Brain;
  journal: Journal;
  event: HookEvent;
  where: Whereabouts;
  settings: Settings;
}

export function contextOf({ session, agent }: HookEvent): string {
  return agent ? `${session}/${agent}` : session;
}

async function onTopic({ brain, journal, event, where }: Occasion, told: Set<string>, room: number): Promise<Briefing> {
  const said = event.happenings.find((each) => each.type === 'said');
  if (said)
    return compose(
      room > 0
        ? await (await import('./briefing/about-prompt.ts')).aboutPrompt(
            brain,
            journal,
            event,
            where,
            withoutBriefings(said.text.slice(0, 20_000)),
          )
        : [],
      told,
      room,
    );
  const paths = filesOf(brain, event, where);
  // A warning is worth more than the budget.
  if (paths.length === 0 || room <= 0) return compose([clashesIn(journal, event, paths)], told, LONGEST_BRIEFING);
  return compose(await aboutFiles(brain, journal, event, paths), told, room);
}

/** What an agent should be told at this moment, which is mostly nothing. The intro comes at the first moment that is heard. */
export async function brief(occasion: Occasion): Promise<string> {
  const { brain, journal, event, settings } = occasion;
  const context = contextOf(event);
  const { keys, tokens } = journal.told(context);
  const isOpening = !keys.has(INTRODUCED) || event.moment === 'start';
  const opening = isOpening ? await intro(brain, event, settings, keys) : { text: '', lines: [] };
  const known = new Set([...keys, ...opening.lines.map(({ key }) => key)]);
  const room = Math.min(LONGEST_BRIEFING, 3 * (settings.briefTokens - tokens));
  const topical = await onTopic(occasion, known, room < 400 ? 0 : room);

  const lines = [...opening.lines, ...topical.lines];
  const fresh = [...(keys.has(INTRODUCED) ? [] : [INTRODUCED]), ...lines.map(({ key }) => key)];
  if (fresh.length === 0 || !journal.tell(context, fresh, estimateTokens(topical.text))) return '';
  const ids = lines.flatMap(({ id }) => id ?? []);
  if (ids.length > 0)
    journal.record(event.session, () => null, [[`told ${event.key} ${Date.now()}`, { type: 'told', ids }]]);
  return [opening.text, topical.text].filter(Boolean).join('\n');
}
