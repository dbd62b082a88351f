import { hash, randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const todos = (open, key) => open.map((text) => ({ [key]: text, status: 'pending' }));

const claudeCode = {
  place: (home, { session, folder }) =>
    join(home, '.claude', 'projects', folder.replace(/[^a-zA-Z\d]/g, '-'), `${session}.jsonl`),
  begin: ({ session }) => [{ type: 'mode', mode: 'normal', sessionId: session }],
  records(happening, { session, folder }, timestamp) {
    const record = (type, more) => ({
      isSidechain: false,
      type,
      ...more,
      uuid: randomUUID(),
      timestamp,
      cwd: folder,
      sessionId: session,
    });
    const message = (role, content, more) => record(role, { message: { role, content }, ...more });
    const id = `toolu_${randomUUID()}`;
    const call = (name, input, content = 'Done.', isError = false) => [
      message('assistant', [{ type: 'tool_use', id, name, input }]),
      message('user', [{ type: 'tool_result', tool_use_id: id, content, is_error: isError }]),
    ];
    const { text, path, command, output, failed, open } = happening;
    return {
      said: () => [message('user', text, { origin: { kind: 'human' }, promptSource: 'typed' })],
      replied: () => [message('assistant', [{ type: 'text', text }])],
      ran: () => call('Bash', { command }, failed ? `Exit code 1\n${output}` : output, failed),
      read: () => call('Read', { file_path: resolve(folder, path) }),
      edited: () => call('Edit', { file_path: resolve(folder, path), old_string: 'a', new_string: 'b' }),
      planned: () => call('TodoWrite', { todos: todos(open, 'content') }),
      compacted: () => [
        record('system', { subtype: 'compact_boundary', content: 'Conversation compacted' }),
        message('user', 'This session is being continued from a previous conversation.', { isCompactSummary: true }),
      ],
    }[happening.type]();
  },
};

const codex = {
  place(home, { session }, start) {
    const sessions = join(home, '.codex', 'sessions');
    const name = `rollout-${start.slice(0, 19).replaceAll(':', '-')}-${session}.jsonl`;
    return begun(sessions, session) ?? join(sessions, ...start.slice(0, 10).split('-'), name);
  },
  begin: ({ session, folder }, timestamp) => [
    {
      timestamp,
      type: 'session_meta',
      payload: { session_id: session, id: session, timestamp, cwd: folder, source: 'cli', thread_source: 'user' },
    },
  ],
  records(happening, { folder }, timestamp) {
    const record = (type, payload) => ({ timestamp, type, payload });
    const item = (type, more) =>
      record('event_msg', { type: 'item_completed', item: { type, id: randomUUID(), ...more } });
    const { text, path, command, output = '', failed, open } = happening;
    const run = (cmd, parsed) =>
      item('CommandExecution', {
        command: ['/bin/bash', '-lc', cmd],
        cwd: pathToFileURL(folder).href,
        parsed_cmd: [{ cmd, ...parsed }],
        status: failed ? 'failed' : 'completed',
        aggregated_output: output,
        exit_code: failed ? 1 : 0,
      });
    return {
      said: () => [
        record('response_item', { type: 'message', role: 'user', content: [{ type: 'input_text', text }] }),
        item('UserMessage', { content: [{ type: 'text', text }] }),
      ],
      replied: () => [item('AgentMessage', { content: [{ type: 'Text', text }] })],
      ran: () => [run(command, { type: 'unknown' })],
      // Codex reads through the shell, so this comes back as a command and a read.
      read: () => [run(`cat ${path}`, { type: 'read', name: basename(path), path })],
      edited: () => [
        item('FileChange', { changes: { [resolve(folder, path)]: { type: 'update' } }, status: 'completed' }),
      ],
      planned: () => [
        record('response_item', {
          type: 'function_call',
          name: 'update_plan',
          arguments: JSON.stringify({ plan: todos(open, 'step') }),
        }),
      ],
      compacted: () => [record('compacted', { message: 'A summary.' }), item('ContextCompaction')],
    }[happening.type]();
  },
};

const geminiCli = {
  place(home, { session, folder }, start) {
    let project = join(home, '.gemini', 'tmp', basename(folder));
    const marker = () => join(project, '.project_root');
    while (existsSync(marker()) && readFileSync(marker(), 'utf8') !== folder) project += '-1';
    mkdirSync(project, { recursive: true });
    writeFileSync(marker(), folder);
    // Gemini puts only the start of the id in the name, which sessions in tests may share.
    const name = `session-${start.slice(0, 16).replace(':', '-')}-${hash('sha256', session).slice(0, 8)}.jsonl`;
    return begun(project, session) ?? join(project, 'chats', name);
  },
  begin: ({ session, folder }, startTime) => [
    { sessionId: session, projectHash: hash('sha256', folder), startTime, lastUpdated: startTime, kind: 'main' },
  ],
  records(happening, { folder }, timestamp) {
    const message = (type, content) => ({ id: randomUUID(), timestamp, type, content });
    const updated = { $set: { lastUpdated: timestamp } };
    const call = (name, args, output = 'Done.') => {
      const [reply, id] = [message('gemini', ''), randomUUID()];
      const result = [{ functionResponse: { id, name, response: { output } } }];
      return [
        { ...reply, toolCalls: [{ id, name, args, status: 'scheduled' }] },
        { ...reply, toolCalls: [{ id, name, args, status: 'success', timestamp, result }] },
        message('user', result),
        updated,
      ];
    };
    const { text, path, command, output, failed, open } = happening;
    const report = `Output: ${output || '(empty)'}\n${failed ? 'Exit Code: 1\n' : ''}Process Group PGID: 7`;
    return {
      said: () => [message('user', [{ text }]), updated],
      replied: () => [message('gemini', text), updated],
      ran: () => call('run_shell_command', { command }, `<untrusted_context>\n${report}\n</untrusted_context>`),
      read: () => call('read_file', { file_path: resolve(folder, path) }),
      edited: () => call('replace', { file_path: resolve(folder, path), old_string: 'a', new_string: 'b' }),
      planned: () => call('write_todos', { todos: todos(open, 'description') }),
      compacted: () => [
        message('user', [{ text: '<state_snapshot>A summary.</state_snapshot>' }]),
        message('gemini', [{ text: 'Got it. Thanks for the additional context!' }]),
        { $patch: { removeIds: [] } },
        updated,
      ],
    }[happening.type]();
  },
};

/** The session's file, where its name depends on when it began. */
function begun(folder, session) {
  return (existsSync(folder) ? readdirSync(folder, { recursive: true }) : [])
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(folder, name))
    .find((file) =>
      readFileSync(file, 'utf8')
        .split('\n', 1)[0]
        .includes(`d":${JSON.stringify(session)}`),
    );
}

/** Writes happenings as the host would, a second apart from `date`, or appends them. Paths come back absolute. */
export function writeTranscript(home, host, { session, folder, date }, happenings) {
  const writer = { 'claude-code': claudeCode, codex, 'gemini-cli': geminiCli }[host];
  const at = (seconds) => new Date(new Date(date).getTime() + seconds * 1000).toISOString();
  const file = writer.place(home, { session, folder }, at(0));
  const records = [
    ...(existsSync(file) ? [] : writer.begin({ session, folder }, at(0))),
    ...happenings.flatMap((happening, index) => writer.records(happening, { session, folder }, at(index))),
  ];
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  return file;
}
