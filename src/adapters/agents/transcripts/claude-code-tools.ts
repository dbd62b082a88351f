import { type Fields, fieldsOf, listOf, stringOf, textOf } from './fields.ts';
import { isClosed, planned, type Reading, type Sighting } from './host-reader.ts';
import type { Place } from './memo.ts';
import { spansOf } from './tidy.ts';

interface Call {
  input: Fields;
  place: Place;
  output: string;
  /** The result as data. A subagent's transcript may lack it. */
  details: Fields;
}

type ToolReader = (call: Call, reading: Reading) => Sighting[] | Promise<Sighting[]>;

const REMINDER = spansOf('system-reminder');
/** Any other error of a command means that it was not allowed to start. */
const FAILED = /^(?:Exit code -?\d+\s*|(?=Command timed out))/;
const REJECTED = /^The user doesn't want to proceed with this tool use\..{0,300}?the user said:\n/s;

export function blocksOf(record: Fields): Fields[] {
  return listOf(fieldsOf(record.message).content);
}

async function blockAt(place: Place, { recordAt }: Reading): Promise<Fields> {
  return blocksOf(await recordAt(place))[place[2]] ?? {};
}

/** The task tools change one task a call, so each task's wording is read again from the call that gave it. */
async function changeTask(id: string, { input, place }: Call, reading: Reading): Promise<Sighting[]> {
  const [tasks, closed] = [reading.memo.table('tasks'), reading.memo.table('closed')];
  const wording = input.subject ? place : (tasks.get(id) ?? closed.get(id));
  const isDone = input.status ? isClosed(input.status) : closed.get(id) !== null;
  (isDone ? tasks : closed).take(id);
  if (wording) (isDone ? closed : tasks).set(id, wording);
  const open: string[] = [];
  for (const task of tasks.rows.values()) {
    if (task) open.push(stringOf(fieldsOf((await blockAt(task, reading)).input).subject));
  }
  return [{ type: 'planned', open }];
}

function createTask(call: Call, reading: Reading): Promise<Sighting[]> {
  const id = /^Task #(\S+)/.exec(call.output)?.[1] ?? stringOf(fieldsOf(call.details.task).id);
  return changeTask(id, { ...call, input: { ...call.input, status: 'pending' } }, reading);
}

/** An option that was only picked is in the agent's words. */
function typedAnswers({ input, details }: Call): Sighting[] {
  return listOf(input.questions).flatMap(({ question, options }): Sighting[] => {
    const text = stringOf(fieldsOf(details.answers)[stringOf(question)]);
    const offered = new Set(listOf(options).flatMap(({ label }) => stringOf(label).split(', ')));
    return text.split(', ').every((choice) => offered.has(choice)) ? [] : [{ type: 'said', text }];
  });
}

const edit: ToolReader = ({ input }) => [{ type: 'edited', path: stringOf(input.file_path ?? input.notebook_path) }];
const run: ToolReader = ({ input, output }) => [
  { type: 'ran', command: stringOf(input.command), output, failed: false },
];

export const CLAUDE_TOOLS = new Map<string, ToolReader>([
  ['Read', ({ input }) => [{ type: 'read', path: stringOf(input.file_path) }]],
  ['Edit', edit],
  ['MultiEdit', edit],
  ['NotebookEdit', edit],
  ['Write', edit],
  ['Bash', run],
  ['PowerShell', run],
  ['TodoWrite', ({ input }) => planned(input.todos, 'content')],
  ['TaskCreate', createTask],
  [
    'TaskUpdate',
    (call, reading) => (call.details.success === false ? [] : changeTask(stringOf(call.input.taskId), call, reading)),
  ],
  ['AskUserQuestion', typedAnswers],
]);

/** What a call did, which only its result can say. */
export async function readResult(result: Fields, record: Fields, reading: Reading): Promise<Sighting[]> {
  const place = reading.memo.table('calls').take(stringOf(result.tool_use_id));
  const output = textOf(result.content).replace(REMINDER, '');
  // Older versions have the reason for a rejection only here.
  if (result.is_error && !record.userFeedback && !record.toolDenialKind && REJECTED.test(output))
    return [{ type: 'said', text: output.replace(REJECTED, '') }];
  if (!place) return [];
  const block = await blockAt(place, reading);
  const [tool, input] = [CLAUDE_TOOLS.get(stringOf(block.name)), fieldsOf(block.input)];
  if (!result.is_error) return tool?.({ input, place, output, details: fieldsOf(record.toolUseResult) }, reading) ?? [];
  if (tool !== run || !FAILED.test(output)) return [];
  return [{ type: 'ran', command: stringOf(input.command), output: output.replace(FAILED, ''), failed: true }];
}
