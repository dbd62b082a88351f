import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { BRAIN } from './cli.ts';
import { writeTranscript } from './transcripts.ts';

export function runHook(env, args, input) {
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [BRAIN, 'hook', ...args], { env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.on('error', () => undefined);
    if (input !== null) child.stdin.end(typeof input === 'string' ? input : JSON.stringify(input));
  });
}

const GEMINI = { UserPromptSubmit: 'BeforeAgent', PostToolUse: 'AfterTool', Stop: 'AfterAgent' };

/** One session of a host in `folder`. Each call gives the context that the hook added, or ''. */
export function agentSession(brain, folder, host = 'claude-code') {
  const session = randomUUID();
  let transcript = null;
  const fire = async (event, fields = {}) => {
    const name = (host === 'gemini-cli' && GEMINI[event]) || event;
    const payload = { session_id: session, cwd: folder, transcript_path: transcript, hook_event_name: name, ...fields };
    const { code, stdout, stderr } = await runHook(brain.env, [host], payload);
    if (code !== 0 || stderr) throw new Error(`The hook exited with ${code}: ${stderr}`);
    return stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
  };
  const tool = (tool_name, tool_input, more) =>
    fire('PostToolUse', { tool_name, tool_input, tool_use_id: randomUUID(), ...more });
  return {
    id: session,
    fire,
    start: (source = 'startup') => fire('SessionStart', { source }),
    prompt: (prompt) => fire('UserPromptSubmit', { prompt }),
    read: (path, more) => tool('Read', { file_path: join(folder, path) }, more),
    edit: (path) => tool('Edit', { file_path: join(folder, path) }),
    shell: (command, more) => tool('Bash', { command }, more),
    /** Adds to its transcript. */
    record(...happenings) {
      transcript = writeTranscript(
        brain.env.HOME,
        host,
        { session, folder, date: new Date().toISOString() },
        happenings,
      );
    },
  };
}

export const said = (text) => ({ type: 'said', text });
export const replied = (text) => ({ type: 'replied', text });
export const edited = (path) => ({ type: 'edited', path });
export const passed = (command, output = '') => ({ type: 'ran', command, output, failed: false });
export const failed = (command, output) => ({ type: 'ran', command, output, failed: true });
