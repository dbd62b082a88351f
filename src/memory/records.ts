/** The stored records. Dates are ISO 8601 in UTC, cut to the precision that the source gives. */

import type { HostName } from './sessions/hosts.ts';
import type { Entry } from './sessions/transcript.ts';

export const MEMORY_KINDS = ['decision', 'correction', 'fact', 'lesson', 'followup', 'handoff'] as const;
export const STATUSES = ['current', 'stale', 'superseded', 'proposed'] as const;
export const SCOPES = ['project', 'personal'] as const;

export type MemoryKind = (typeof MEMORY_KINDS)[number];
export type Status = (typeof STATUSES)[number];
export type Scope = (typeof SCOPES)[number];
export type SourceKind = 'doc' | 'commit' | 'pr' | 'issue' | 'session';
export type Origin = 'rule' | 'model' | 'agent' | 'person';
export type Stage = 'accepted' | 'proposed' | 'rejected' | 'deprecated' | 'superseded';

/** A directory, glob or file, or a symbol in a file. */
export interface Place {
  path: string;
  symbol: string | null;
}

export interface Anchor extends Place {
  /** The commit at which it was named so, from which it is followed through renames and moves. */
  fingerprint: string | null;
}

/** One line of a change, followed through later edits. It holds hashes and no code. */
export interface TracedLine {
  path: string;
  /** Of the line as it is now, or as it last was. */
  hash: number;
  /** The words that the change brought to the line, or took away with it. */
  core: number[];
  weight: number;
  /** How much of the core the edits since have left, from 0 to 1. */
  kept: number;
  /** The change removed this line, and holds for as long as it stays away. */
  isRemoval?: true;
  /** The commit that undid this line, or null for a merge, and whether its message says that it meant to. */
  undone?: { by: string | null; how: 'removed' | 'revalued' | 'restored'; isDeclared?: true };
}

/** What has become of a commit's change. */
export interface Trace {
  lines: TracedLine[];
  /** The words and values that its message and its lines share. */
  topic: number[];
  /** It mostly took code away. */
  isRemoval: boolean;
}

/** What the code says of a memory or a commit. */
export interface Ruling {
  status: Status;
  grounds: string;
  /** The commit that replaced it. */
  by?: string;
  /** A premise ended, a rule was broken, or what a follow-up waited for has happened. */
  cause?: 'unneeded' | 'violated' | 'finished';
  /** Where the code shows it. */
  at?: { path: string; line: number };
}

/** Where a memory or a commit's change is at one commit, and whether it holds. Verification can always make it again. */
export interface Verdict {
  /** The memory's, or the id of the commit's source. */
  id: string;
  commit: string;
  anchors: Place[];
  /** Commits only: the hash of the commit that it traces, and whether that is unmerged. */
  traced?: { sha: string; trace: Trace; isUnmerged?: true };
  /** Memories only: what their anchors and conditions say, and what a model said of this same code. */
  ruling?: Ruling;
  judged?: Ruling;
  /** Orders the memories of one place, so that a reader need not load them all. Higher is better. */
  rank?: number;
  /** Its anchors have been seen in the code, so their absence means that they are gone. */
  hasExisted?: boolean;
  /** The values that a doc cites from the code, as conditions. */
  cited?: string[];
  /** It depends on more than its anchors, so every change is a reason to look again. */
  isGlobal?: boolean;
}

/** What must be true of the code. Each is the text of a `Condition`. */
export interface Conditions {
  /** Why a memory is needed. When one ends, so does the need. */
  premises?: string[];
  /** What a memory demands. */
  rules?: string[];
}

export interface Evidence {
  source: string;
  /** An exact substring of the source's text. */
  quote: string;
}

/** A decision as one source states it. Findings of the same change merge into one memory. */
export interface Finding extends Conditions {
  form: 'record' | 'reasoned' | 'revert' | 'breaking';
  origin: 'rule' | 'model';
  /** A decision, unless it is from a session. */
  kind?: MemoryKind;
  /** Its words are an agent's. */
  isAgents?: boolean;
  title: string;
  text: string;
  reason: string | null;
  rejected: string[];
  evidence: Evidence[];
  codeTerms: string[];
  anchors: Anchor[];
  /** From 1 to 5. */
  importance: number;
  /** Present on decision records only, and null where the record states none. */
  stage?: Stage | null;
  /** Why the source no longer says this. The finding stays, so that its memory keeps its quotes. */
  withdrawn?: string;
  /** The rules took it for a decision, and a model did not. */
  isDoubted?: boolean;
  /** It rests on what an outsider wrote, though its own source is trusted. */
  isHearsay?: boolean;
}

/** A model's reading of a source. It is also the cache, so that forgetting the source clears that too. */
export interface Reading {
  /** A hash of the content, the prompt and the model. */
  key: string;
  /** Null if the model saw no decision, and `ungrounded` if the sources did not bear out the one that it saw. */
  found: Finding | null | 'ungrounded';
  ruleFinding: Finding | null;
  /** The names that it added to the source. */
  names: string[];
}

/** How one source refers to another. A target is one of the other's `names`, or a prefix of its commit hash. */
export interface Mention {
  relation: 'repeats' | 'part-of' | 'supersedes' | 'superseded-by' | 'closes' | 'merges' | 'made' | 'conflicts';
  /** The ways in which the target is named, surest first. The first that finds anything is used. */
  targets: string[];
  /** If a model judged this and the source does not state it: the name of the statement that was judged. */
  judged?: string;
}

/** A command that has failed in a session, and what was done since. */
export interface Failure {
  command: string;
  error: string;
  attempts: number;
  edited: string[];
  ran: string[];
  /** It has passed, and the agent may yet say why it failed. */
  isFixed: boolean;
}

/** How a session stands, as far as it has been read. */
export interface SessionFacts {
  host: HostName;
  branch: string | null;
  started: string;
  seen: string;
  turns: number;
  /** The agent's to-dos. */
  open: string[];
  failures: Failure[];
  /** The files that the agent last worked on. */
  near: string[];
}

/** What came before and after a person's message. */
export interface Turn {
  number: number;
  /** The end of the reply that it answers, and the files that that was about. */
  prompting: string;
  near: string[];
  steps: Entry[];
  reply: string;
  replied?: string;
}

/** Something that was written, kept redacted. */
export interface Source {
  id: string;
  /** `doc:<path>`, `commit:<sha>`, `pr:<n>`, `issue:<n>` or `session:<id>`, with `#part` where needed. */
  ref: string;
  kind: SourceKind;
  title: string;
  text: string;
  date: string;
  author: string | null;
  /** The files that it changes or speaks of. A doc's only path is its own. */
  paths: string[];
  /** The identifiers of a diff, most telling first. */
  codeTerms: string[];
  /** The unmerged branches that hold it. Empty once it is on the default branch. */
  branches: string[];
  /** False for what was neither merged nor written by someone with write access. */
  trusted: boolean;
  /** What other sources may call it. */
  names: string[];
  mentions: Mention[];
  finding: Finding | null;
  reading?: Reading;
  /** A gone or forgotten source has no text and is never a hit. It remains for its mentions. */
  presence: 'present' | 'gone' | 'forgotten';
  /** Docs only: what the file is for, and where the section starts. */
  role?: 'guide' | 'changelog' | 'instructions' | 'record';
  line?: number;
  /** Pull requests and issues only: how GitHub relates the author to the repository, such as `MEMBER`. */
  association?: string;
  /** Pull requests only: why what it says is not in force. */
  proposal?: string;
  /** Commits only: the committer's date, which tells a change that landed again after its revert. */
  landed?: string;
  /** Commits only: the commit that took its change to the default branch, where it is not in the history itself. */
  squashedInto?: string;
  /** Commits only: the clone lacked objects that the diff needs, so a fuller clone reads it again. */
  diffIncomplete?: boolean;
  /** Sessions only: on a session's own source, and on that of a turn, whose text is the person's message. */
  session?: SessionFacts;
  turn?: Turn;
}

/** A memory as its one writer left it: the pipeline for `rule` and `model`, else a person or an agent. */
export interface Memory extends Conditions {
  id: string;
  /** The ids of memories that merged into this one. */
  aliases: string[];
  kind: MemoryKind;
  title: string;
  text: string;
  reason: string | null;
  rejected: string[];
  date: string;
  author: string | null;
  /** The unmerged branches that it comes from. */
  branches: string[];
  tags: string[];
  importance: number;
  /** References, strongest first. */
  sources: string[];
  evidence: Evidence[];
  codeTerms: string[];
  anchors: Anchor[];
  origin: Origin;
  scope: Scope;
  trusted: boolean;
  stage?: Stage | null;
  status: Status;
  grounds: string;
  supersededBy: string | null;
  /** The values that a note cites from its anchors, as conditions. */
  cited?: string[];
  /** The memories that cannot hold together with this one. */
  conflictsWith: string[];
}

export interface Actor {
  origin: 'person' | 'agent' | 'model';
  name: string;
}

/** A person's word in a review: on an outsider's claim, on the proposals so far, or on a conflict. */
type Review = 'accepted' | 'dismissed' | 'declined' | 'compatible';

/** What a person, agent or model says of a memory. It lies over the memory, so no rebuild can undo it. */
export interface Amendment {
  memoryId: string;
  /** A memory has at most one amendment of each type, so writers of different types never collide. */
  type: 'superseded' | 'closed' | 'restored' | 'supersession-proposed' | 'forgetting-proposed' | 'conflicts' | Review;
  /** For `conflicts`, the other side. */
  successor: string | null;
  /**
   * For `restored` the grounds that it overrules, and for `accepted` a hash of the words: each lapses when those change.
   * For `compatible`, the ids of the other sides.
   */
  note: string | null;
  actor: Actor;
  date: string;
}

/** Marks what was forgotten, without holding any of its words. */
export interface Tombstone {
  /** `id:<id>`, `source:<reference>` or `quote:<hash>`; or `apart:<reference>` for a source that no model may merge. */
  key: string;
  date: string;
}

export type LinkType =
  | 'evidence'
  | 'about'
  | 'superseded-by'
  | 'conflicts'
  | 'closes'
  | 'merges'
  | 'comments-on'
  | 'touches'
  | 'made'
  | 'names'
  | 'failed-with';

/**
 * A typed edge, which belongs to the record that it starts from and is replaced with it.
 * `about` and `touches` end at a path, `names` at a symbol's name and `failed-with` at an error's hash.
 * The others end at the id of a record, which need not be stored yet.
 */
export interface Link {
  from: string;
  type: LinkType;
  to: string;
}

export interface Project {
  id: string;
  name: string;
  /** Where the repository is fetched from, without credentials. */
  url: string | null;
  /** The checkout or bare repository that it was last built from. */
  path: string | null;
  /** The repository's first commit, which tells a moved checkout from a namesake. */
  root?: string | null;
}
