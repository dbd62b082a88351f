import * as z from 'zod/mini';
import { PLAIN } from '../../memory/wording.ts';
import { perform } from '../../operations/operation.ts';
import { hitsText, recall } from '../../operations/recall.ts';
import { explanationText, why } from '../../operations/why.ts';
import { defineTool, described } from '../tool.ts';

export const recallTool = defineTool({
  name: 'brain_recall',
  description:
    'Call before changing or questioning a design, dependency or odd-looking code. Finds past decisions with their reasons and status. With no arguments: kept memories and open threads.',
  annotations: { readOnlyHint: true, openWorldHint: false },
  input: z.object({
    query: z.optional(described(z.string(), 'A question or task')),
    at: z.optional(described(z.string(), 'A file or file::Symbol, to get why it is as it is')),
  }),

  async answer(session, { query, at }) {
    if (at && !query?.trim()) {
      const explained = await perform(why, session, { at });
      return [explained.note, explanationText(explained, PLAIN)].filter(Boolean).join('\n');
    }
    const { hits, note } = await perform(recall, session, { query, at: at ? [at] : [] });
    return [note, hitsText(hits, PLAIN)].filter(Boolean).join('\n');
  },
});
