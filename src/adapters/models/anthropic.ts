import { Anthropic, AnthropicError, APIConnectionError, APIError } from '@anthropic-ai/sdk';
import { messageOf } from '../../memory/errors.ts';
import { type Model, ModelError, type ModelRequest, type Usage } from '../../memory/model/port.ts';

const TIMEOUT_MS = 10 * 60_000;

function explain(error: unknown, destination: string): unknown {
  if (!(error instanceof AnthropicError)) return error;
  const status = error instanceof APIError ? error.status : undefined;
  const message = `${destination}: ${messageOf(error).slice(0, 300)}`;
  if (error instanceof APIConnectionError) return new ModelError('busy', message);
  // With no status, the stream broke off after the model had begun, and what that cost is unknown.
  if (status === undefined) return new ModelError('busy', message, { usage: null });
  if (status === 408 || status === 429 || status >= 500) {
    return new ModelError('busy', message, {
      retryAfterMs: Number((error as APIError).headers?.get('retry-after')) * 1000 || undefined,
    });
  }
  if (status === 413 || /too long|context (?:size|length)/i.test(message)) return new ModelError('unusable', message);
  return new ModelError('broken', status === 401 ? `${message} Check ANTHROPIC_API_KEY.` : message);
}

/** Retries are left to the caller, which can wait without holding a worker. */
export async function completeWithAnthropic(
  model: string,
  destination: string,
  request: ModelRequest,
): ReturnType<Model['complete']> {
  const { ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: baseURL } = process.env;
  if (!key && !baseURL)
    throw new ModelError('broken', 'The model is set to anthropic, but ANTHROPIC_API_KEY is not set where it runs.');
  // A key is always passed, since without one the client goes looking for other credentials.
  const client = new Anthropic({
    apiKey: key || 'none',
    baseURL: baseURL || undefined,
    maxRetries: 0,
    timeout: TIMEOUT_MS,
    logLevel: 'off',
  });
  const { system, input, schema, maxOutputTokens, onText } = request;
  // The fifth generation thinks by default, and its thoughts count against the output. Older models refuse the setting.
  const effort = /^claude-[a-z]+-5/.test(model) ? { effort: 'low' as const } : null;
  const stream = client.messages.stream(
    {
      model,
      max_tokens: maxOutputTokens,
      system: [{ type: 'text', text: system, cache_control: { type: 'ephemeral' } }],
      messages: [{ role: 'user', content: input }],
      ...((effort || schema) && {
        output_config: { ...effort, ...(schema && { format: { type: 'json_schema' as const, schema } }) },
      }),
    },
    { signal: AbortSignal.timeout(TIMEOUT_MS) },
  );
  if (onText) stream.on('text', (text) => onText(text));
  const message = await stream.finalMessage().catch((error) => {
    throw explain(error, destination);
  });
  const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens, output_tokens } = message.usage;
  const usage: Usage = {
    input: (input_tokens ?? 0) + (cache_creation_input_tokens ?? 0) + (cache_read_input_tokens ?? 0),
    output: output_tokens ?? 0,
  };
  if (message.stop_reason !== 'end_turn')
    throw new ModelError('unusable', `The model's answer ended early (${message.stop_reason}).`, { usage });
  return { text: message.content.map((block) => (block.type === 'text' ? block.text : '')).join(''), usage };
}
