export type Path = (string | number)[];

/** One line of the preview. It never holds a value of the user's, which may be a secret. */
export interface Edit {
  action: 'add' | 'change' | 'remove';
  at: string;
  value?: unknown;
}

/** A file's text while it is edited. A missing file is empty. */
export interface Draft {
  text: string;
  edits: Edit[];
  /** What stood there before `connect` and could not be told from ours later, such as an empty list. */
  found: Record<string, string>;
}

export function draftOf(text: string, found: Draft['found'] = {}): Draft {
  return { text, edits: [], found: { ...found } };
}

export function lineEnding(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(value: unknown, path: Path): unknown {
  return path.reduce((inner, key) => (inner as Record<string | number, unknown> | null | undefined)?.[key], value);
}

/** A kind of settings file. Its edits leave every other byte alone. */
export interface Format {
  /** Throws if the text is not valid. */
  parse(text: string): unknown;
  /** Sets these keys of the object at `path`, which is created if need be. */
  assign(draft: Draft, path: string[], values: Record<string, unknown>): void;
  remove(draft: Draft, path: string[]): void;
}
