import type { Tool as Listing } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod/mini';
import { parseInput } from '../operations/operation.ts';
import type { Session } from '../operations/session.ts';

export interface Tool {
  listing: Listing;
  call(session: Session, input: unknown): Promise<string>;
}

interface Definition<Schema extends z.ZodMiniObject> extends Pick<Listing, 'name' | 'description' | 'annotations'> {
  input: Schema;
  answer(session: Session, input: z.output<Schema>): Promise<string>;
}

export function defineTool<Schema extends z.ZodMiniObject>({ input, answer, ...listed }: Definition<Schema>): Tool {
  // Every token of a listing is paid for in every session, and MCP already assumes this dialect.
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(input, { io: 'input' });
  return {
    listing: { ...listed, inputSchema: inputSchema as Listing['inputSchema'] },
    call: async (session, given) => answer(session, parseInput(input, given ?? {})),
  };
}

export function described<Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema {
  return schema.check(z.describe(description));
}
