import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Fields, fieldsOf, listOf, parseFields, stringOf, textOf } from './fields.ts';
import { type HostReader, planned, type Sighting } from './host-reader.ts';

/** The editor extension puts the open tabs and the selection before the request. */
const EDITOR_CONTEXT = /^\s*# (?:Context from my IDE setup|Files mentioned by the user):.*?\n## My request for Codex:/s;
const PLAN_FIELD = /\b(step|status)["']?\s{0,20}:\s{0,20}(["'`])((?:\\.|(?!\2)[^\\]){0,2000})\2/g;
const LONGEST_PLAN = 50_000;

function folderOf(cwd: string): string {
  try {
    return fileURLToPath(cwd);
  } catch {
    // Older versions wrote a path, and a URL from another system may not be one here.
    return cwd.startsWith('file:') ? '' : cwd;
  }
}

function commandOf(command: unknown): string {
  if (!Array.isArray(command)) return stringOf(command);
  const words = command.map(stringOf);
  return words.length <= 4 && /^(?:-l?c|-Command|\/c)$/i.test(words.at(-2) ?? '')
    ? stringOf(words.at(-1))
    : words.join(' ');
}

function readCommand(item: Fields): Sighting[] {
  if (item.status !== 'completed' && item.status !== 'failed') return [];
  const failed = item.status === 'failed' || Boolean(item.exit_code);
  const reads = listOf(item.parsed_cmd).flatMap(({ type, path }) => (type === 'read' && stringOf(path)) || []);
  const folder = folderOf(stringOf(item.cwd));
  return [
    { type: 'ran', command: commandOf(item.command), output: stringOf(item.aggregated_output), failed },
    ...(failed ? [] : reads).map(
      (path): Sighting => ({ type: 'read', path: isAbsolute(path) ? path : join(folder, path) }),
    ),
  ];
}

/** Older versions wrote an event of its own, in lower case, for each kind of item. */
function readItem(item: Fields): Sighting[] {
  switch (item.type) {
    case 'UserMessage':
    case 'user_message':
      return [{ type: 'said', text: textOf(item.content ?? item.message).replace(EDITOR_CONTEXT, '') }];
    case 'AgentMessage':
    case 'agent_message':
      return [{ type: 'replied', text: textOf(item.content ?? item.message) }];
    case 'CommandExecution':
    case 'exec_command_end':
      return readCommand(item);
    case 'FileChange':
    case 'patch_apply_end':
      return Object.entries(item.status === 'completed' ? fieldsOf(item.changes) : {})
        .flatMap(([path, change]) => [path, stringOf(fieldsOf(change).move_path)])
        .map((path) => ({ type: 'edited', path }));
    default:
      return [];
  }
}

/** In code mode only the script records a plan. It is not run, so a plan that it computes is missed. */
function scriptedPlan(script: string): Sighting[] {
  const start = script.lastIndexOf('tools.update_plan(');
  const fields = start < 0 ? [] : [...script.slice(start, start + LONGEST_PLAN).matchAll(PLAN_FIELD)];
  const valuesOf = (name: string): string[] =>
    fields
      .filter(([, key]) => key === name)
      .map(([, , , value = '']) => stringOf(parseFields(`{"is":"${value}"}`)?.is) || value.replace(/\\(.)/g, '$1'));
  const [steps, statuses] = [valuesOf('step'), valuesOf('status')];
  if (steps.length === 0 || steps.length !== statuses.length) return [];
  const plan = steps.map((step, index) => ({ step, status: statuses[index] }));
  return planned(plan, 'step');
}

export const codex: HostReader = {
  roots: () =>
    ['sessions', 'archived_sessions'].map((name) => join(process.env.CODEX_HOME || join(homedir(), '.codex'), name)),

  async head({ type, payload }) {
    const meta = fieldsOf(payload);
    const [id, folder, git] = [stringOf(meta.id), stringOf(meta.cwd), fieldsOf(meta.git)];
    if (type !== 'session_meta' || !id || !folder) return null;
    const { subagent } = fieldsOf(meta.source);
    const isSubagent = Boolean(subagent) || meta.thread_source === 'subagent';
    const parent =
      meta.session_id ?? meta.parent_thread_id ?? fieldsOf(fieldsOf(subagent).thread_spawn).parent_thread_id;
    return {
      host: 'codex',
      session: (isSubagent && stringOf(parent)) || id,
      subagent: isSubagent ? id : null,
      folder,
      branch: stringOf(git.branch) || null,
      remoteUrl: stringOf(git.repository_url) || null,
    };
  },

  async read(record) {
    const payload = fieldsOf(record.payload);
    if (record.type === 'compacted') return [{ type: 'compacted' }];
    if (record.type === 'event_msg')
      return readItem(payload.type === 'item_completed' ? fieldsOf(payload.item) : payload);
    // The model's view repeats the events, mixed with instructions. Only plans are found nowhere else.
    if (record.type !== 'response_item') return [];
    if (payload.name === 'update_plan') return planned(parseFields(stringOf(payload.arguments))?.plan, 'step');
    return payload.name === 'exec' ? scriptedPlan(stringOf(payload.input)) : [];
  },
};
