import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { type Fields, fieldsOf, listOf, stringOf, textOf, textsOf } from './fields.ts';
import { geminiFolder } from './gemini-folder.ts';
import { type HostReader, planned, type Reading, type Sighting } from './host-reader.ts';
import { spansOf } from './tidy.ts';

const BESIDE_WORDS = spansOf('hook_context', 'session_context', 'loaded_context', 'state_snapshot');
const NOT_WORDS =
  /^(?:System: |Please continue\.$|I ran the following shell command:|Here is (?:the user's editor|a summary of changes in the user's editor) context)/;
const REFERENCED_FILES = '--- Content from referenced files ---';
/** What is typed during a turn goes to the model with the next tool results. */
const STEERING = /^User (?:steering update|hints):\n<user_input>\n(.*)\n<\/user_input>/s;
/** The lines that follow a command's output. */
const EPILOGUE = /^(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*\n?/gm;

function withoutContext(content: unknown): string {
  return textOf(content).replace(BESIDE_WORDS, '').trim();
}

function wordsOf({ content, displayContent }: Fields): string {
  const hints = textsOf(content).flatMap((text) => STEERING.exec(text)?.[1] ?? []);
  if (hints.length > 0 || listOf(content).some((part) => part.functionResponse)) return hints.join('\n');
  const [sent, typed] = [withoutContext(content), withoutContext(displayContent)];
  if (NOT_WORDS.test(sent)) return '';
  if (sent.includes(REFERENCED_FILES)) return typed || sent.slice(0, sent.indexOf(REFERENCED_FILES));
  // If what was typed was not sent, it was a slash command, or a hook is continuing the turn.
  return sent.includes(typed) ? typed || sent : '';
}

function readShell(command: string, { status, result }: Fields): Sighting[] {
  const response = fieldsOf(fieldsOf(listOf(result)[0]?.functionResponse).response);
  const report = withoutContext(response.output ?? response.error).replace(/^<\/?untrusted_context>\n?/gm, '');
  // Without an output, it was not allowed to start.
  if (status !== 'success' && !report.startsWith('Output: ')) return [];
  const failed = status === 'error' || /^(?:Exit Code: -?[1-9]|Signal: \w)/m.test(report);
  return [
    { type: 'ran', command, output: report.replace(/^Output: (?:\(empty\))?/, '').replace(EPILOGUE, ''), failed },
  ];
}

function readCall(call: Fields): Sighting[] {
  const args = fieldsOf(call.args);
  if (call.name === 'run_shell_command') return readShell(stringOf(args.command), call);
  if (call.status !== 'success') return [];
  const path = stringOf(args.file_path ?? args.absolute_path);
  if (call.name === 'read_file') return [{ type: 'read', path }];
  if (call.name === 'replace' || call.name === 'write_file') return [{ type: 'edited', path }];
  // A subagent gives its answer through a tool.
  if (call.name === 'complete_task') return [{ type: 'replied', text: stringOf(args.result) }];
  return call.name === 'write_todos' ? planned(args.todos, 'description') : [];
}

/** A reply is written again whenever one of its calls moves on. */
function readReply({ id, content, toolCalls }: Fields, { memo }: Reading): Sighting[] {
  const text = stringOf(content);
  const replies: Sighting[] = text && memo.table('seen').isNew(stringOf(id)) ? [{ type: 'replied', text }] : [];
  const calls = listOf(toolCalls)
    .filter(({ status }) => status === 'success' || status === 'error')
    .filter((call) => memo.table('calls').isNew(`${stringOf(id)} ${stringOf(call.id)}`))
    .flatMap((call) => readCall(call).map((sighting) => ({ ...sighting, timestamp: call.timestamp })));
  return [...replies, ...calls];
}

/**
 * Rewriting the history, as compaction does, copies messages under new ids. Only the next record tells them apart:
 * a new message is followed at once by a `$set`, and a copy by another copy or a `$patch`.
 */
async function settleHeld(next: Fields, { memo, recordAt }: Reading): Promise<Sighting[]> {
  const place = memo.table('held').take('user');
  if (!place) return [];
  const message = await recordAt(place);
  const { timestamp } = message;
  const text = next.$set || typeof next.content === 'string' ? wordsOf(message) : '';
  if (text) return [{ type: 'said', text, timestamp }];
  return textOf(message.content).includes('</state_snapshot>') ? [{ type: 'compacted', timestamp }] : [];
}

export const geminiCli: HostReader = {
  roots: () => [join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini', 'tmp')],

  async head({ sessionId, projectHash, kind }, file) {
    const id = stringOf(sessionId);
    if (!id || typeof projectHash !== 'string') return null;
    // A subagent's file is in a folder that is named for its parent.
    const isNested = kind === 'subagent' && basename(dirname(file)) !== 'chats';
    const folder = await geminiFolder(isNested ? dirname(dirname(file)) : dirname(file), projectHash);
    if (!folder) return null;
    const session = isNested ? basename(dirname(file)) : id;
    return {
      host: 'gemini-cli',
      session,
      subagent: kind === 'subagent' ? id : null,
      folder,
      branch: null,
      remoteUrl: null,
    };
  },

  async read(record, reading) {
    if (!record.$set && !record.$patch && record.type !== 'user' && record.type !== 'gemini') return [];
    const settled = await settleHeld(record, reading);
    if (record.type === 'gemini') return [...settled, ...readReply(record, reading)];
    if (record.type === 'user' && textOf(record.content) && reading.memo.table('seen').isNew(stringOf(record.id)))
      reading.memo.table('held').set('user', reading.here());
    return settled;
  },
};
