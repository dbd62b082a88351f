import { splitSentences } from '../extraction/sentences.ts';
import type { Failure } from '../records.ts';
import { collapseWhitespace, truncate } from '../text.ts';
import { isExploring, simpleCommands } from './shell.ts';

const MOST_OPEN = 8;
const MOST_SINCE = 6;
/** The machine or the project is not as the command assumed. The next agent would trip over the same. */
const WRONG_SETUP =
  /not found|no such|missing script|no module named|cannot find (?:module|package)|unknown (?:option|command|argument|flag)|unrecognized|not recognized|permission denied|refused|not set|is required|no rule to make|not installed|unsupported|EADDRINUSE|must be run/i;
const NAMES_A_CAUSE =
  /\b(?:(?:root )?cause (?:was|is)|caused by|turn(?:ed|s) out|(?:problem|issue|bug|culprit|reason) was|fail(?:ed|ing|ure)s? because)\b/i;

export interface Lesson {
  title: string;
  text: string;
  paths: string[];
}

function wordsOf(command: string): string[] {
  return simpleCommands(command)
    .filter((words) => !isExploring(words.join(' ')))
    .flat()
    .filter((word) => !word.startsWith('>'));
}

function isSame(one: string, other: string): boolean {
  return wordsOf(one).join(' ') === wordsOf(other).join(' ');
}

/** Another way to start the same job: it shares most words, and does more than mend a path. */
function isVariant(failed: string, passed: string): boolean {
  const [before, after] = [wordsOf(failed), wordsOf(passed)];
  const shared = before.filter((word) => after.includes(word));
  const dropped = before.filter((word) => !after.includes(word));
  return (
    shared.length * 2 >= before.length &&
    shared.length * 4 >= after.length &&
    !dropped.some((word) => /[/.]\w/.test(word))
  );
}

/** The failures that are open after a command has run, and the lesson if it shows how to get past one. */
export function afterCommand(
  open: Failure[],
  { command, output, failed }: { command: string; output: string; failed: boolean },
): { open: Failure[]; lesson?: Lesson } {
  if (isExploring(command)) return { open };
  const same = open.find((each) => isSame(each.command, command));
  const others = open.filter((each) => each !== same);
  if (failed) {
    const failure = same
      ? { ...same, attempts: same.attempts + 1, isFixed: false }
      : { command, error: output, attempts: 1, edited: [], ran: [], isFixed: false };
    return { open: [...others, failure].slice(-MOST_OPEN) };
  }
  const isSetup = (each: Failure): boolean =>
    !each.isFixed && each.edited.length === 0 && WRONG_SETUP.test(each.error) && each.ran.length <= 2;
  const failing = ({ command: tried, error }: Failure): string => `\`${tried}\` failed with "${error}".`;
  if (same && isSetup(same) && same.ran.length > 0) {
    const steps = same.ran.map((step) => `\`${step}\``).join(' and ');
    return {
      open: others,
      lesson: {
        title: `\`${command}\` needs ${steps} first`,
        text: `${failing(same)} It passed after ${steps}.`,
        paths: [],
      },
    };
  }
  const variant = others.findLast((each) => isSetup(each) && isVariant(each.command, command));
  if (variant && !same) {
    const [[old = '', ...oldWords], [program = '', ...words]] = [wordsOf(variant.command), wordsOf(command)];
    // If only a missing program differs, the lesson is about that, and is the same for every command.
    const isSwap = oldWords.join() === words.join() && /not found|not recognized/.test(variant.error);
    const [tried, worked] = isSwap ? [old, program] : [variant.command, command];
    const text = `${failing({ ...variant, command: tried })} \`${worked}\` worked.`;
    return {
      open: open.filter((each) => each !== variant),
      lesson: { title: `Run \`${worked}\`, not \`${tried}\``, text, paths: [] },
    };
  }
  const rest = others.map((each) => ({ ...each, ran: [...each.ran, command].slice(-MOST_SINCE) }));
  return { open: same && same.edited.length > 0 ? [...rest, { ...same, isFixed: true }] : rest };
}

export function afterEdit(open: Failure[], path: string): Failure[] {
  return open.map((each) =>
    each.isFixed
      ? each
      : { ...each, edited: [...each.edited.filter((other) => other !== path), path].slice(-MOST_SINCE) },
  );
}

/** A fix by editing is routine. It is a lesson if it took several tries, and only with the cause that is given once it passes. */
export function afterReply(open: Failure[], reply: string): { open: Failure[]; lesson?: Lesson } {
  const fixed = open.findLast(({ isFixed, attempts }) => isFixed && attempts >= 2);
  const cause = fixed && splitSentences(reply).findLast((sentence) => NAMES_A_CAUSE.test(sentence));
  if (!fixed || !cause) return { open };
  const why = truncate(collapseWhitespace(cause), 300);
  const paths = fixed.edited.slice(-1);
  const error = fixed.error ? ` with "${fixed.error}"` : '';
  return {
    open: open.filter(({ isFixed }) => !isFixed),
    lesson: {
      title: why,
      text: `\`${fixed.command}\` failed${error}. ${why} It passed after a change to ${paths.join()}.`,
      paths,
    },
  };
}
