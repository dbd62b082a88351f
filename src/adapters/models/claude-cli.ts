import { type Model, ModelError, type ModelRequest } from '../../memory/model/port.ts';
import { clientFailure, inEmptyFolder, jsonLines, runClient } from './client-process.ts';

interface Result {
  is_error?: boolean;
  result?: string;
  structured_output?: unknown;
  subtype?: string;
  usage?: Record<string, number>;
}

/** No tools, hooks, MCP servers, instruction files or saved transcript. */
const ISOLATED = [
  '-p',
  '--safe-mode',
  '--tools',
  '',
  '--strict-mcp-config',
  '--no-session-persistence',
  '--output-format',
  'json',
];

export function completeWithClaudeCli(
  model: string,
  { system, input, schema, onText }: ModelRequest,
): ReturnType<Model['complete']> {
  return inEmptyFolder(async (folder) => {
    const args = [
      ...ISOLATED,
      `--model=${model}`,
      '--system-prompt',
      system,
      ...(schema ? ['--json-schema', JSON.stringify(schema)] : []),
    ];
    // The client would attach any file that the text names after an @.
    const { stdout, stderr } = await runClient('claude', args, folder, input.replace(/(?<=^|\s)@/g, '＠'));
    const result = jsonLines<Result>(stdout).at(-1);
    const counted = (...names: string[]): number => names.reduce((sum, name) => sum + (result?.usage?.[name] ?? 0), 0);
    const usage = {
      input: counted('input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'),
      output: counted('output_tokens'),
    };
    if (result?.subtype?.includes('structured_output'))
      throw new ModelError('unusable', "The model's answer had the wrong shape.", { usage });
    if (!result || result.is_error) throw clientFailure('claude', result?.result ?? stdout + stderr);
    // If the model never filled in the schema, the run still reports success.
    const text =
      result.structured_output === undefined ? (result.result ?? '') : JSON.stringify(result.structured_output);
    onText?.(text);
    return { text, usage };
  });
}
