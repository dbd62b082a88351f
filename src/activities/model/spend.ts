import { dollarsFor, type Model, ModelError, type ModelRequest, type Usage } from '../../memory/model/port.ts';
import type { Store } from '../../memory/ports.ts';
import type { Settings } from '../../memory/settings.ts';
import { estimateTokens, grouped } from '../../memory/text.ts';
import { updateState } from '../guarded.ts';

const SPEND = 'spend';

export interface Spend {
  /** In UTC. */
  day: string;
  tokensToday: number;
  /** Since the last build that ended, so a build that is killed and started again is still one run. */
  tokensThisRun: number;
  calls: number;
  tokens: number;
  /** Of the calls whose price is known. */
  dollars: number;
}

export class CapReached extends Error {}

function today(stored: Spend | null): Spend {
  const day = new Date().toISOString().slice(0, 10);
  const spend = stored ?? { day, tokensToday: 0, tokensThisRun: 0, calls: 0, tokens: 0, dollars: 0 };
  return spend.day < day ? { ...spend, day, tokensToday: 0 } : spend;
}

export async function readSpend(store: Store): Promise<Spend> {
  return today(await store.state<Spend>(SPEND));
}

export async function endRun(store: Store): Promise<void> {
  await updateState<Spend>(store, SPEND, (stored) => stored && { ...stored, tokensThisRun: 0 });
}

/** A project's model, held to its caps. */
export class Meter {
  readonly #store: Store;
  readonly #settings: Settings;
  readonly #isBuild: boolean;
  readonly model: Model;

  constructor(store: Store, settings: Settings, model: Model, purpose: 'build' | 'question') {
    this.#store = store;
    this.#settings = settings;
    this.#isBuild = purpose === 'build';
    this.model = model;
  }

  async tokensLeft(): Promise<number> {
    return this.#room(await readSpend(this.#store)).tokens;
  }

  /** The most that a call can cost is booked before it starts, so neither a crash nor another worker can pass a cap. */
  async complete(request: ModelRequest): Promise<string> {
    const most: Usage = { input: estimateTokens(request.system + request.input), output: request.maxOutputTokens };
    const booked = most.input + most.output;
    await updateState<Spend>(this.#store, SPEND, (stored) => {
      const { tokens, cap } = this.#room(today(stored));
      if (booked > tokens)
        throw new CapReached(`the cap of ${grouped(this.#settings[cap])} tokens (${cap}) is reached`);
      return this.#with(today(stored), booked);
    });
    let usage: Usage | null = null;
    try {
      const answer = await this.model.complete(request);
      // Some local servers count nothing.
      usage = answer.usage.input > 0 ? answer.usage : { input: most.input, output: estimateTokens(answer.text) };
      return answer.text;
    } catch (error) {
      usage = error instanceof ModelError ? error.usage : null;
      throw error;
    } finally {
      const used = usage ?? most;
      await updateState<Spend>(this.#store, SPEND, (stored) => {
        const spend = this.#with(today(stored), used.input + used.output - booked);
        return { ...spend, calls: spend.calls + 1, dollars: spend.dollars + (dollarsFor(this.model, used) ?? 0) };
      });
    }
  }

  #room({ tokensToday, tokensThisRun }: Spend): { tokens: number; cap: 'tokensPerDay' | 'tokensPerRun' } {
    const [day, run] = [this.#settings.tokensPerDay - tokensToday, this.#settings.tokensPerRun - tokensThisRun];
    return this.#isBuild && run < day ? { tokens: run, cap: 'tokensPerRun' } : { tokens: day, cap: 'tokensPerDay' };
  }

  #with(spend: Spend, tokens: number): Spend {
    const tokensThisRun = Math.max(0, spend.tokensThisRun + (this.#isBuild ? tokens : 0));
    return {
      ...spend,
      tokensThisRun,
      tokensToday: Math.max(0, spend.tokensToday + tokens),
      tokens: spend.tokens + tokens,
    };
  }
}
