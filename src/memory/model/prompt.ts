import * as z from 'zod/mini';
import { collapseWhitespace, normalizeText, truncate } from '../text.ts';
import { ModelError } from './port.ts';

/** A prompt whose answer is JSON. */
export interface Prompt<Answer> {
  system: string;
  schema: z.ZodMiniType<Answer>;
}

/** Text between our tags can neither close one nor open another. */
export function asData(text: string): string {
  return text.replace(/<(?=\s*\/?\s*(?:group|source|pair|first|second|record|question)\b)/gi, '‹');
}

export function jsonSchemaOf({ schema }: Prompt<unknown>): Record<string, unknown> {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema);
  return rest;
}

/** Local models ignore the schema, and wrap their JSON in thoughts, prose or a code fence. */
export function parseAnswer<Answer>({ schema }: Prompt<Answer>, answer: string): Answer {
  const text = answer.replace(/^\s*<think>.*?<\/think>/s, '');
  const start = text.indexOf('{');
  if (start < 0)
    throw new ModelError('broken', `The model answered with no JSON: "${truncate(collapseWhitespace(text), 120)}"`);
  try {
    return schema.parse(
      JSON.parse(text.slice(start, text.lastIndexOf('}') + 1), (_, value) =>
        typeof value === 'string' ? normalizeText(value) : value,
      ),
    );
  } catch {
    throw new ModelError('unusable', "The model's JSON was cut off or had the wrong shape.");
  }
}
