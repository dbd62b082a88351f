/** What an agent's own memory holds is filed as parts of this. */
export const AUTO_MEMORY = 'session:auto-memory';

/** The tag of a memory whose words are an agent's, though a rule or a model found them. */
export const BY_AGENT = 'by-agent';

export function sessionRef(session: string, part?: string | number): string {
  return part === undefined ? `session:${session}` : `session:${session}#${part}`;
}

export function sessionOf(ref: string): string | null {
  return /^session:([^#]+)/.exec(ref)?.[1] ?? null;
}

/** Every session's own source answers to this. */
export const ANY_SESSION = 'sessions';
