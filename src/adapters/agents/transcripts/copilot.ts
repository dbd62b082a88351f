import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Fields, fieldsOf, listOf, stringOf } from './fields.ts';
import type { HostReader, Reading, Sighting } from './host-reader.ts';

const EXIT_NOTE = /<(?:shellId: \S{1,100} completed|exited) with exit code (-?\d+)>\s*$/;
const HOOK_CONTEXT = /\n\nTool "\w+" \w+\. Additional guidance from .*/s;

async function readResult(data: Fields, { memo, recordAt }: Reading): Promise<Sighting[]> {
  const place = memo.table('calls').take(stringOf(data.toolCallId));
  if (!place || !data.success) return [];
  const call = fieldsOf((await recordAt(place)).data);
  const { path, command } = fieldsOf(call.arguments);
  if (call.toolName === 'view') return [{ type: 'read', path: stringOf(path) }];
  if (call.toolName === 'bash' || call.toolName === 'powershell') {
    const { content, detailedContent = content } = fieldsOf(data.result);
    const report = stringOf(detailedContent).replace(HOOK_CONTEXT, '');
    const failed = Number(EXIT_NOTE.exec(report)?.[1] ?? 0) !== 0 || Boolean(fieldsOf(data.shellExecution).exitCode);
    return [{ type: 'ran', command: stringOf(command), output: report.replace(EXIT_NOTE, ''), failed }];
  }
  const edits = data.fileEdits ?? (call.toolName === 'edit' || call.toolName === 'create' ? [{ path }] : []);
  return listOf(edits).map((edit) => ({ type: 'edited', path: stringOf(edit.path) }));
}

export const copilot: HostReader = {
  roots: () => [join(process.env.COPILOT_HOME || join(homedir(), '.copilot'), 'session-state')],

  async head({ type, data }) {
    const { sessionId, context } = fieldsOf(data);
    const { cwd, branch } = fieldsOf(context);
    const [session, folder] = [stringOf(sessionId), stringOf(cwd)];
    if (type !== 'session.start' || !session || !folder) return null;
    return { host: 'copilot', session, subagent: null, folder, branch: stringOf(branch) || null, remoteUrl: null };
  },

  async read(record, reading) {
    const data = fieldsOf(record.data);
    if (record.type === 'tool.execution_start')
      reading.memo.table('calls').set(stringOf(data.toolCallId), reading.here());
    if (record.type === 'tool.execution_complete') return readResult(data, reading);
    // Subagents write to their parent's file. Their work is the session's, but their talk is not.
    if (record.agentId || data.parentToolCallId) return [];
    const text = stringOf(data.content);
    if (record.type === 'user.message') return (data.source ?? 'user') === 'user' ? [{ type: 'said', text }] : [];
    if (record.type === 'assistant.message') return [{ type: 'replied', text }];
    return record.type === 'session.compaction_complete' && data.success ? [{ type: 'compacted' }] : [];
  },
};
