/** The coding agents that can be connected. */
export const HOSTS = ['claude-code', 'codex', 'gemini-cli', 'cursor', 'copilot'] as const;
export type HostName = (typeof HOSTS)[number];

/** Every briefing stands between these tags, by which it is known if it is ever read back. */
export const BRIEFING_TAG = 'project-brain';
