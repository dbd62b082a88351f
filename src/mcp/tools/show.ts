import * as z from 'zod/mini';
import { DEPTHS, detailsText } from '../../memory/details.ts';
import { PLAIN } from '../../memory/wording.ts';
import { perform } from '../../operations/operation.ts';
import { show } from '../../operations/show.ts';
import { defineTool, described } from '../tool.ts';

export const showTool = defineTool({
  name: 'brain_show',
  description: 'Call when a hit matters and its summary is not enough. Opens it by id.',
  annotations: { readOnlyHint: true, openWorldHint: false },
  input: z.object({
    id: z.string(),
    depth: z.optional(described(z.enum(DEPTHS), 'Default full; trace adds the raw sources')),
  }),

  async answer(session, input) {
    const details = await perform(show, session, input);
    return detailsText(details, details.depth, PLAIN);
  },
});
