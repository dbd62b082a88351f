import { BrainError } from '../../memory/errors.ts';

/** A repository's own configuration must not make git run a program. */
const SAFE_OPTIONS = ['-c', 'core.fsmonitor=false', '-c', 'core.quotePath=false', '-c', 'log.showSignature=false'];
/** Git sets these for its hooks. Inherited, they would point every call at the hook's repository. */
const PLACE_VARIABLES =
  /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|PREFIX|NAMESPACE|\w+_PATHSPECS|DIFF_OPTS)$/;
const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };

export class GitError extends BrainError {
  readonly exitCode: number | null;

  constructor(command: string, exitCode: number | null, stderr: string) {
    super('failure', `git ${command} failed: ${stderr.trim() || `exit code ${exitCode}`}`);
    this.exitCode = exitCode;
  }
}

export interface GitOptions {
  input?: string;
  /** Settings for this call, as `name=value`. */
  config?: string[];
  /** Variables to add. Without them, git cannot reach any remote. */
  online?: Record<string, string>;
  signal?: AbortSignal;
}

export function gitEnvironment(online?: Record<string, string>): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !PLACE_VARIABLES.test(name));
  const fixed = { LC_ALL: 'C', GIT_FLUSH: '0', GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0' };
  return { ...Object.fromEntries(inherited), ...fixed, ...(online ?? OFFLINE) };
}

/** Git's output as it comes. Leaving the loop early ends git. */
export async function* streamGit(directory: string, args: string[], options: GitOptions = {}): AsyncGenerator<Buffer> {
  // Loaded only now, as a hook seldom runs git.
  const { spawn } = await import('node:child_process');
  const config = (options.config ?? []).flatMap((setting) => ['-c', setting]);
  const child = spawn('git', ['-C', directory, ...SAFE_OPTIONS, ...config, ...args], {
    env: gitEnvironment(options.online),
    signal: options.signal,
    windowsHide: true,
  });
  let stderr = '';
  child.stderr.on('data', (chunk) => {
    stderr = (stderr + chunk).slice(-2000);
  });
  const ended = new Promise<number | null | NodeJS.ErrnoException>((resolve) =>
    child.on('close', resolve).on('error', resolve),
  );
  // If git stops before it has read its input, its exit code tells why.
  child.stdin.on('error', () => undefined).end(options.input);
  try {
    yield* child.stdout;
    const outcome = await ended;
    if (outcome instanceof Error) {
      throw outcome.code === 'ENOENT'
        ? new BrainError('failure', 'git was not found. Install it and put it on PATH.')
        : outcome;
    }
    if (outcome !== 0) throw new GitError(args[0] ?? '', outcome, stderr);
  } finally {
    child.kill();
  }
}

export async function gitBytes(directory: string, args: string[], options?: GitOptions): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of streamGit(directory, args, options)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

export async function git(directory: string, args: string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(directory, args, options)).toString().replace(/\n$/, '');
}

export async function gitLines(directory: string, args: string[], options?: GitOptions): Promise<string[]> {
  return (await git(directory, args, options)).split('\n').filter(Boolean);
}

/** For commands that answer "no" with exit code 1. */
export async function gitOrNull(directory: string, args: string[]): Promise<string | null> {
  try {
    return await git(directory, args);
  } catch (error) {
    if (error instanceof GitError && error.exitCode === 1) return null;
    throw error;
  }
}

/** Cuts a stream at each `mark`, and keeps at most `limit` bytes of each record, so that a huge one costs no memory. */
export async function* splitRecords(
  chunks: AsyncIterable<Buffer>,
  mark: Buffer,
  limit: number,
): AsyncGenerator<Buffer[]> {
  let parts: Buffer[] = [];
  let size = 0;
  const keep = (part: Buffer): void => {
    if (size < limit && part.length > 0) parts.push(part.subarray(0, limit - size));
    size += part.length;
  };
  // The end of a chunk may be the start of a mark.
  let held: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const data = Buffer.concat([held, chunk]);
    const records: Buffer[] = [];
    let start = 0;
    for (let end = data.indexOf(mark); end >= 0; end = data.indexOf(mark, start)) {
      keep(data.subarray(start, end));
      if (size > 0) records.push(parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts));
      [parts, size, start] = [[], 0, end + mark.length];
    }
    const safe = Math.max(start, data.length - mark.length + 1);
    keep(data.subarray(start, safe));
    held = data.subarray(safe);
    yield records;
  }
  keep(held);
  if (size > 0) yield [Buffer.concat(parts)];
}

export function isoDate(unixSeconds: string | undefined): string {
  // Imported histories hold empty and absurd dates.
  const seconds = Math.min(Math.max(Number(unixSeconds) || 0, 0), 253_402_300_799);
  return new Date(seconds * 1000).toISOString().replace('.000', '');
}
