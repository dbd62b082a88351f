import { BRIEFING_TAG } from '../../../memory/sessions/hosts.ts';
import type { Happening } from '../../../memory/sessions/transcript.ts';
import { normalizeText } from '../../../memory/text.ts';
import { endOf, startOf } from './cut.ts';

const LONGEST_TEXT = 20_000;
const LONGEST_OUTPUT = 2_000;
const LONGEST_PATH = 4_096;
const MOST_TODOS = 100;

/** Matches the spans of these tags. An unclosed one runs to the end, and a tag in backticks is only talked about. */
export function spansOf(...tags: string[]): RegExp {
  return new RegExp(`<(${tags.join('|')})(?=[\\s>])(?!(?<=\`<\\1)>\`).*?(?:</\\1>|$)`, 'gs');
}

const BRIEFING = spansOf(BRIEFING_TAG);
/** Normalizing a run of combining marks takes quadratic time, and no script needs more than 30. */
const EXCESS_MARKS = /\p{M}(?<=\p{M}{31})\p{M}{0,1000}/gu;

function withoutBriefings(text: string): string {
  return normalizeText(text.replace(EXCESS_MARKS, '')).replace(BRIEFING, '').trim();
}

export function tidyText(text: string, limit: number = LONGEST_TEXT): string {
  return startOf(withoutBriefings(text), limit);
}

/** Well-formed, without our own briefings and cut to size. Null if nothing is left. */
export function tidy(happening: Happening): Happening | null {
  const { type } = happening;
  switch (type) {
    case 'said':
    case 'replied': {
      const text = tidyText(happening.text);
      return text ? { type, text } : null;
    }
    case 'ran': {
      const { failed } = happening;
      const command = tidyText(happening.command);
      const output = (failed ? endOf : startOf)(withoutBriefings(happening.output), LONGEST_OUTPUT);
      return command ? { type, command, output, failed } : null;
    }
    case 'read':
    case 'edited': {
      // A path that was normalized or cut would name another file.
      const { path } = happening;
      return path && path.length <= LONGEST_PATH && !/\p{Cc}/u.test(path) ? { type, path: path.toWellFormed() } : null;
    }
    case 'planned': {
      const open = happening.open.slice(0, MOST_TODOS).map((todo) => tidyText(todo, LONGEST_OUTPUT));
      return { type, open: open.filter(Boolean) };
    }
    case 'compacted':
      return { type };
  }
}
