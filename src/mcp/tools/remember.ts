import * as z from 'zod/mini';
import { CONDITION_FORMS } from '../../memory/conditions/condition.ts';
import { MEMORY_KINDS } from '../../memory/records.ts';
import { headline, PLAIN } from '../../memory/wording.ts';
import { perform } from '../../operations/operation.ts';
import { remember } from '../../operations/remember.ts';
import { defineTool, described } from '../tool.ts';

export const rememberTool = defineTool({
  name: 'brain_remember',
  description:
    'Call when the user corrects you, a decision is made, a failure teaches something, or work is left open. Not for guesses or what the code shows.',
  annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
  input: z.object({
    text: described(z.string(), 'One self-contained statement, with its reason'),
    kind: z.optional(z.enum(MEMORY_KINDS)),
    at: z.optional(described(z.string(), 'The folder, glob, file or file::Symbol it is about')),
    premises: z.optional(
      described(
        z.array(z.string()),
        `Why it is needed; it goes stale when one ends. Forms: ${CONDITION_FORMS.join('; ')}`,
      ),
    ),
    rules: z.optional(described(z.array(z.string()), 'What it demands of the code, in the same forms')),
  }),

  async answer(session, { at, ...input }) {
    const item = await perform(remember, session, { ...input, at: at ? [at] : [] });
    return `${item.created ? 'Remembered' : 'Already known:'} ${headline(item, PLAIN)}`;
  },
});
