import * as z from 'zod/mini';
import { CapReached, Meter } from '../activities/model/spend.ts';
import { readSettingLayers } from '../adapters/home.ts';
import { chooseModel } from '../adapters/models/choose.ts';
import { BrainError } from '../memory/errors.ts';
import { CitationChecker } from '../memory/model/citations.ts';
import { ANSWER_SYSTEM, answerInput, NO_REASON } from '../memory/model/prompts/answer.ts';
import { effectiveSettings } from '../memory/settings.ts';
import { redacted } from './asserting/amend.ts';
import { text } from './fields.ts';
import { defineOperation, perform } from './operation.ts';
import { type Recalled, recall } from './recall.ts';

const CONSIDERED = 12;
const SHOWN_AS_EVIDENCE = 3;
const MOST_OUTPUT_TOKENS = 2000;

export interface Answered extends Recalled {
  /** Null with no model. The hits are then the best evidence, and otherwise what the answer cites. */
  answer: string | null;
}

export const ask = defineOperation({
  name: 'ask',
  input: z.object({ question: text.check(z.trim(), z.minLength(1)) }),

  async run(session, { question }): Promise<Answered> {
    const { store } = await session.open('read');
    const settings = effectiveSettings(await readSettingLayers(store));
    const model = chooseModel(settings, 'answer');
    const { hits, answered, note } = await perform(recall, session, {
      query: question,
      limit: model ? CONSIDERED : SHOWN_AS_EVIDENCE,
    });
    if (hits.length === 0) return { answer: null, hits, answered, note: `${NO_REASON} ${note}` };
    if (!model)
      return {
        answer: null,
        hits,
        answered,
        note: note ?? 'No model is chosen, so this is the best evidence. `brain config` shows how to choose one.',
      };

    const checker = new CitationChecker(hits);
    let answer = '';
    const write = (checked: string): void => {
      answer += checked;
      session.host.observer.answer?.(checked);
    };
    const [safeQuestion = ''] = await redacted([question]);
    const request = {
      system: ANSWER_SYSTEM,
      input: answerInput(safeQuestion, hits),
      maxOutputTokens: MOST_OUTPUT_TOKENS,
    };
    try {
      await new Meter(store, settings, model, 'question').complete({
        ...request,
        onText: (written) => write(checker.push(written)),
      });
    } catch (error) {
      if (!(error instanceof CapReached || error instanceof BrainError)) throw error;
      throw new BrainError(
        'failure',
        `There is no answer: ${error.message.replace(/\.$/, '')}. \`brain recall\` shows the evidence.`,
        { cause: error },
      );
    }
    write(checker.end());
    const cited = hits.filter((hit) => checker.cited.has(hit));
    const hasReason = !answer.trimStart().startsWith(NO_REASON);
    const warning = hasReason && cited.length === 0 ? 'This answer cites no record, so do not rely on it.' : null;
    return { answer, hits: cited, answered: hasReason && cited.length > 0, note: warning };
  },
});
