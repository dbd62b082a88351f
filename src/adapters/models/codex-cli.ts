import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Model, ModelRequest } from '../../memory/model/port.ts';
import { clientFailure, inEmptyFolder, jsonLines, runClient } from './client-process.ts';

interface Event {
  type: string;
  item?: { type: string; text?: string };
  usage?: { input_tokens: number; output_tokens: number };
  error?: { message: string };
}

const FEATURES_OFF = [
  'hooks',
  'shell_tool',
  'apps',
  'plugins',
  'goals',
  'view_image',
  'image_generation',
  'sleep_tool',
];
const SETTINGS = [
  'approval_policy="never"',
  'web_search="disabled"',
  'agents.enabled=false',
  'project_doc_max_bytes=0',
  'skills.include_instructions=false',
];

/** Codex has no switch for all MCP servers, so each is turned off by name. */
async function serversOff(folder: string): Promise<string[]> {
  const { code, stdout, stderr } = await runClient(
    'codex',
    ['mcp', 'list', '--json', '--disable', 'plugins', '--disable', 'apps'],
    folder,
    '',
  );
  if (code !== 0 || !stdout.startsWith('[')) throw clientFailure('codex', stderr + stdout);
  return (JSON.parse(stdout) as { name: string }[]).map(({ name }) => `mcp_servers.${name}.enabled=false`);
}

/** Codex keeps a few tools, so it runs read-only in an empty folder. A null model is the one in the user's own settings. */
export function completeWithCodexCli(
  model: string | null,
  { system, input, schema, onText }: ModelRequest,
): ReturnType<Model['complete']> {
  return inEmptyFolder(async (folder) => {
    const [work, promptFile, schemaFile] = [
      join(folder, 'work'),
      join(folder, 'prompt.md'),
      join(folder, 'schema.json'),
    ];
    mkdirSync(work);
    writeFileSync(promptFile, system);
    writeFileSync(schemaFile, JSON.stringify(schema ?? {}));
    const settings = [
      ...SETTINGS,
      `model_instructions_file=${JSON.stringify(promptFile)}`,
      ...(await serversOff(work)),
    ];
    const args = [
      ...['exec', '--json', '--ephemeral', '--skip-git-repo-check', '--sandbox', 'read-only'],
      ...FEATURES_OFF.flatMap((feature) => ['--disable', feature]),
      ...settings.flatMap((setting) => ['-c', setting]),
      ...(model ? [`--model=${model}`] : []),
      ...(schema ? ['--output-schema', schemaFile] : []),
      '-',
    ];
    const { code, stdout, stderr } = await runClient('codex', args, work, input);
    const events = jsonLines<Event>(stdout);
    const usage = events.findLast(({ type }) => type === 'turn.completed')?.usage;
    if (code !== 0 || !usage)
      throw clientFailure('codex', events.findLast(({ error }) => error)?.error?.message ?? stderr);
    const text = events.findLast(({ item }) => item?.type === 'agent_message')?.item?.text ?? '';
    onText?.(text);
    return { text, usage: { input: usage.input_tokens, output: usage.output_tokens } };
  });
}
