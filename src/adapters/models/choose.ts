import type { Model, Usage } from '../../memory/model/port.ts';
import type { Settings } from '../../memory/settings.ts';

const DEFAULTS = {
  anthropic: { extract: 'claude-haiku-5-5', answer: 'claude-sonnet-5-5' },
  'claude-cli': { extract: 'haiku', answer: 'sonnet' },
};

/** List prices of January 2027. */
const PRICES: Record<string, Usage> = {
  'claude-haiku-5-5': { input: 0.1, output: 0.5 },
  'claude-haiku-4-5': { input: 1, output: 5 },
  'claude-sonnet-5-5': { input: 2, output: 10 },
};

/** Null unless the user chose one: a key in the environment is no choice. A provider's code loads at its first call. */
export function chooseModel(settings: Settings, purpose: 'extract' | 'answer'): Model | null {
  const chosen = purpose === 'extract' ? settings.extractModel : settings.answerModel;
  switch (settings.model) {
    case 'none':
      return null;
    case 'anthropic': {
      const model = chosen ?? DEFAULTS.anthropic[purpose];
      const host = URL.parse(process.env.ANTHROPIC_BASE_URL ?? '')?.host ?? 'api.anthropic.com';
      const destination = `${model} at ${host}`;
      const complete: Model['complete'] = async (request) =>
        (await import('./anthropic.ts')).completeWithAnthropic(model, destination, request);
      return { name: `anthropic/${model}`, destination, price: PRICES[model] ?? null, complete };
    }
    case 'claude-cli': {
      const model = chosen ?? DEFAULTS['claude-cli'][purpose];
      const complete: Model['complete'] = async (request) =>
        (await import('./claude-cli.ts')).completeWithClaudeCli(model, request);
      return {
        name: `claude-cli/${model}`,
        destination: `${model}, through your Claude Code login`,
        price: null,
        complete,
      };
    }
    case 'codex-cli': {
      const complete: Model['complete'] = async (request) =>
        (await import('./codex-cli.ts')).completeWithCodexCli(chosen, request);
      return {
        name: `codex-cli/${chosen ?? 'default'}`,
        destination: `${chosen ?? "Codex's own model"}, through your Codex login`,
        price: null,
        complete,
      };
    }
  }
}
