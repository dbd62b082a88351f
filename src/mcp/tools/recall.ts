import * as z from 'zod/mini';
import { PLAIN } from '../../memory/wording.ts';
import { perform } from '../../operations/operation.ts';
import { hitsText, recall } from '../../operations/recall.ts';
import { defineTool, described } from '../tool.ts';

export const recallTool = defineTool({
  name: 'brain_recall',
  description:
    'Call before changing or questioning a design, dependency or odd-looking code. Finds past decisions with their reasons and status. With no arguments: kept memories and open threads.',
  annotations: { readOnlyHint: true, openWorldHint: false },
  input: z.object({
    query: z.optional(described(z.string(), 'A question or task')),
    at: z.optional(described(z.string(), 'A file path, to get what is recorded about it')),
  }),

  async answer(session, { query, at }) {
    const { hits, note } = await perform(recall, session, { query, at: at ? [at] : [] });
    return [note, hitsText(hits, PLAIN)].filter(Boolean).join('\n');
  },
});
