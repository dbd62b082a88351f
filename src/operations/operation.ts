import type * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import { BrainError } from '../memory/errors.ts';
import type { Session } from './session.ts';

/** Something that a user or agent can do. Front ends only translate to and from it. */
export interface Operation<Schema extends z.ZodMiniObject, Result> {
  name: string;
  input: Schema;
  run(session: Session, input: z.output<Schema>): Promise<Result>;
}

export function defineOperation<Schema extends z.ZodMiniObject, Result>(
  operation: Operation<Schema, Result>,
): Operation<Schema, Result> {
  return operation;
}

export function parseInput<Schema extends z.ZodMiniObject>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, { error: english().localeError });
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => `${path[0]?.toString() ?? 'input'}: ${message}`);
  throw new BrainError('usage', `${problems.join('; ')}.`);
}

export async function perform<Schema extends z.ZodMiniObject, Result>(
  operation: Operation<Schema, Result>,
  session: Session,
  input: { [Key in keyof z.input<Schema>]?: unknown },
): Promise<Result> {
  return operation.run(session, parseInput(operation.input, input));
}
