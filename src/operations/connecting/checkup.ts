import { messageOf } from '../../memory/errors.ts';
import type { HostName } from '../../memory/sessions/hosts.ts';

export interface Outcome {
  status: 'ok' | 'problem' | 'skipped';
  /** For a problem, also what to do about it. */
  detail: string;
}

export interface Checkup extends Outcome {
  host: HostName | null;
  name: string;
}

export const ok = (detail: string): Outcome => ({ status: 'ok', detail });
export const problem = (detail: string): Outcome => ({ status: 'problem', detail });
export const skipped = (detail: string): Outcome => ({ status: 'skipped', detail });

/** A check that throws has found a problem, and the others still run. */
export async function checkup(
  host: HostName | null,
  name: string,
  examine: () => Outcome | Promise<Outcome>,
): Promise<Checkup> {
  try {
    return { host, name, ...(await examine()) };
  } catch (error) {
    return { host, name, ...problem(messageOf(error)) };
  }
}
