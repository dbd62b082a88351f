/**
 * `usage`: the request is wrong. `conflict`: it clashes with someone else's change.
 * `outage`: a service or lock is unavailable, so the same request may work later. `failure`: a retry will not help.
 */
export type ErrorKind = 'usage' | 'conflict' | 'outage' | 'failure';

/** An expected error. Its message names the cause and says what to do next. */
export class BrainError extends Error {
  override readonly name = 'BrainError';
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
