import type { HostName } from './hosts.ts';

/** One thing that happened in a session. Texts are well-formed and cut to size, and not yet redacted. */
export type Happening =
  /** A person's own words, and nothing that a host or a hook put beside them. */
  | { type: 'said'; text: string }
  | { type: 'replied'; text: string }
  /** `output` is the end of what a failed command printed, and otherwise its start. */
  | { type: 'ran'; command: string; output: string; failed: boolean }
  /** Absolute, or from the session's folder. */
  | { type: 'read' | 'edited'; path: string }
  /** The agent's whole list of open to-dos, as it now is. */
  | { type: 'planned'; open: string[] }
  | { type: 'compacted' };

export type Entry = Happening & { date: string };

/** What a transcript says of itself. */
export interface TranscriptHead {
  host: HostName;
  /** As the host's hooks name it. For a subagent, its parent's. */
  session: string;
  /** A subagent's own id. Nothing in its transcript is a person's words. */
  subagent: string | null;
  /** The folder that it was started in. */
  folder: string;
  branch: string | null;
  /** As the host recorded it, so it may hold credentials. */
  remoteUrl: string | null;
}

/** How far a transcript has been read. It is stored as JSON, so it holds no text of the transcript. */
export interface TranscriptCursor {
  offset: number;
  /** What the host's reader must remember, of bounded size. */
  memo?: unknown;
}

export interface TranscriptPart {
  entries: Entry[];
  cursor: TranscriptCursor;
  /** Only an unfinished line, or nothing, is left. */
  isAtEnd: boolean;
}

/** A fact that an agent's own memory holds. */
export interface AgentNote {
  file: string;
  title: string;
  text: string;
  /** As the host files it, such as `feedback` or `project`. */
  type: string | null;
  date: string;
}
