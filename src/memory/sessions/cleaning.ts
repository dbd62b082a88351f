import { withoutOwnOutput } from '../pack.ts';
import { truncate } from '../text.ts';
import { BRIEFING_TAG } from './hosts.ts';
import { errorLineOf, filesWrittenBy, simpleCommands } from './shell.ts';
import type { Happening } from './transcript.ts';

const LONGEST = { said: 4000, replied: 1500, command: 300, error: 200, todo: 200 };
/** More is never kept, so more need not be scanned. The margin lets a secret at the cut be seen whole. */
const SCANNED = 20_000;
const MOST_TODOS = 20;
const BRIEFINGS = new RegExp(`<(${BRIEFING_TAG}|hook_context)\\b[sS]*?(?:</\\1>|$)`, 'g');
const NEW_COMMIT = /^\[[^\]\n]* ([0-9a-f]{7,40})\] /m;

/** Where a session's paths lead. */
export interface Whereabouts {
  /** From the top of the repository. Null for one outside it, or that must not be read. */
  pathOf(typed: string): string | null;
  /** Whether a word of a command names a file whose content must not be kept. */
  isSecret(word: string): boolean;
}

export function withoutBriefings(text: string): string {
  return withoutOwnOutput(text.replace(BRIEFINGS, '')).trim();
}

/** Of an output only the line that says what failed is kept, or the hash of a commit that it made. */
function gistOf({ command, output, failed }: Happening & { type: 'ran' }, { isSecret }: Whereabouts): string {
  if (!failed) return /\bgit\b.*\bcommit\b/.test(command) ? (NEW_COMMIT.exec(output)?.[1] ?? '') : '';
  return simpleCommands(command).some((words) => words.slice(1).some(isSecret)) ? '' : output.slice(-SCANNED);
}

function textsOf(happening: Happening, where: Whereabouts): string[] {
  switch (happening.type) {
    case 'said':
    case 'replied':
      return [withoutBriefings(happening.text.slice(0, SCANNED))];
    case 'ran':
      // What follows `<<` is the content of a file.
      return [happening.command.slice(0, SCANNED).replace(/(?<=<<.*)\n[\s\S]*/, ''), gistOf(happening, where)];
    case 'planned':
      return happening.open.slice(0, MOST_TODOS);
    default:
      return [];
  }
}

function editsBy<Given extends Happening>(happening: Given): Given[] {
  if (happening.type !== 'ran' || happening.failed) return [];
  const { command, output: _output, failed: _failed, ...rest } = happening;
  return filesWrittenBy(command).map((path) => ({ ...rest, type: 'edited', path }) as unknown as Given);
}

/** What may be kept of these: redacted, cut to size, and with paths from the top of the repository. */
export async function cleaned<Given extends Happening>(given: Given[], where: Whereabouts): Promise<Given[]> {
  const happenings = given.flatMap((each) => [each, ...editsBy(each)]);
  const raw = happenings.map((each) => textsOf(each, where));
  // Most hook events have no text, and need not pay for the patterns.
  const safe = raw.some(({ length }) => length > 0)
    ? await (await import('../redaction/redact.ts')).redact(raw.flat())
    : [];
  let position = 0;
  return happenings.flatMap((happening, index): Given[] => {
    const texts = safe.slice(position, position + (raw[index]?.length ?? 0)).map((text) => text.trim());
    position += texts.length;
    const [first = '', second = ''] = texts;
    switch (happening.type) {
      case 'said':
      case 'replied':
        return first ? [{ ...happening, text: truncate(first, LONGEST[happening.type]) }] : [];
      case 'ran':
        return first
          ? [
              {
                ...happening,
                command: truncate(first, LONGEST.command),
                output: truncate(errorLineOf(second), LONGEST.error),
              },
            ]
          : [];
      case 'planned':
        return [{ ...happening, open: texts.filter(Boolean).map((text) => truncate(text, LONGEST.todo)) }];
      case 'compacted':
        return [happening];
      default: {
        const path = where.pathOf(happening.path);
        return path ? [{ ...happening, path }] : [];
      }
    }
  });
}
