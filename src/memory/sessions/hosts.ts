/** The coding agents that can be connected. */
export const HOSTS = ['claude-code', 'codex', 'gemini-cli', 'cursor', 'copilot'] as const;
export type HostName = (typeof HOSTS)[number];

/** Every briefing stands between these tags, by which it is known if it is ever read back. */
export const BRIEFING_TAG = 'project-brain';

/** Of any other, a session is known only by what its hooks saw. */
export function hasTranscripts(host: HostName): boolean {
  return host !== 'cursor';
}
