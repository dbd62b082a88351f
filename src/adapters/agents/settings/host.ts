import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Draft } from './editing/draft.ts';
import type { Launch } from './launch.ts';

export interface Presence {
  /** The pieces that `connect` would add. */
  missing: string[];
  /** Whether any piece is there. */
  present: boolean;
  launches: Launch[];
}

/** Something that we put into one of a host's files. */
export interface Part {
  name: 'hooks' | 'MCP server' | 'permission' | 'skill';
  file: string;
  add(draft: Draft, launch: Launch): void;
  remove(draft: Draft): void;
  inspect(text: string): Presence;
}

export interface HostSettings {
  /** Where it keeps a user's settings. */
  folder: string;
  commands: string[];
  parts: Part[];
  /** What the user has to do after connecting. */
  nextStep?: string;
  /** What in its settings keeps our hooks or server from running, each with the remedy. */
  obstacles(): string[];
}

export function userFolder(variable: string, fallback: string): string {
  return resolve(process.env[variable] || join(homedir(), fallback));
}
