import { BrainError } from '../errors.ts';

export const PROVIDERS = ['none', 'anthropic', 'claude-cli', 'codex-cli'] as const;
export type Provider = (typeof PROVIDERS)[number];

export interface ModelRequest {
  system: string;
  input: string;
  maxOutputTokens: number;
  /** The JSON Schema of the answer. Not every provider enforces it. */
  schema?: Record<string, unknown>;
  /** Gets the answer as it is written, or at once where the provider cannot stream. */
  onText?(text: string): void;
}

export interface Usage {
  input: number;
  output: number;
}

export interface Model {
  /** The provider and the model, which is part of every cache key. */
  name: string;
  /** Where the text goes, in words for a person. */
  destination: string;
  /** Dollars for a million tokens, where the user pays by the token and the price is known. */
  price: Usage | null;
  complete(request: ModelRequest): Promise<{ text: string; usage: Usage }>;
}

/**
 * `busy`: waiting may help. `broken`: nothing works until someone acts, as with a bad key.
 * `unusable`: this answer was refused, cut off or malformed, and other input may do better.
 */
export type ModelTrouble = 'busy' | 'broken' | 'unusable';

export class ModelError extends BrainError {
  readonly trouble: ModelTrouble;
  /** What the failed call cost. Null if that is unknown. */
  readonly usage: Usage | null;
  readonly retryAfterMs: number | null;

  constructor(trouble: ModelTrouble, message: string, details: { usage?: Usage | null; retryAfterMs?: number } = {}) {
    super('failure', message);
    this.trouble = trouble;
    this.usage = details.usage === undefined ? { input: 0, output: 0 } : details.usage;
    this.retryAfterMs = details.retryAfterMs ?? null;
  }
}

export function dollarsFor({ price }: Pick<Model, 'price'>, { input, output }: Usage): number | null {
  return price && (input * price.input + output * price.output) / 1e6;
}
