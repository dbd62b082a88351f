const READERS = /^(?:cat|bat|head|tail|less|more|nl|sed|awk|type|gc|get-content)$/i;
const EXPLORERS =
  /^(?:cat|bat|head|tail|less|more|nl|sed|awk|ls|dir|tree|find|fd|grep|rg|ag|wc|pwd|cd|echo|printf|which|where|type|stat|file|diff|test|\[|sleep|true|jq|sort|env|ps|git|gh|get-\w+|select-string)$/i;
const WORD_OR_BREAK = /"(?:[^"\\]|\\.)*"|'[^']*'|\d?>>?&?\s*[^\s|;&]+|&&|\|\||[|;\n]|[^\s|;&<>]+/g;
const LONGEST_COMMAND = 4000;
const MOST_FILES = 8;
const ERROR_LINE =
  /\b(?:error|fatal|failed|exception|panic|not found|no such|cannot|can't|denied|refused|missing|unknown|unrecognized)\b|ERR|\w+Error\b/i;
const LONGEST_ERROR = 200;

/** The simple commands of a command line, as unquoted words, without what they are fed. A file that one writes to follows a `>`. */
export function simpleCommands(command: string): string[][] {
  const commands: string[][] = [[]];
  for (const word of command
    .slice(0, LONGEST_COMMAND)
    .replace(/<<[\s\S]*/, '')
    .match(WORD_OR_BREAK) ?? []) {
    if (/^(?:&&|\|\||[|;\n])$/.test(word)) commands.push([]);
    else if (!/^\d>|^>&/.test(word))
      commands.at(-1)?.push(word.replace(/^>+\s*/, '>').replace(/^(["'])([\s\S]*)\1$/, '$2'));
  }
  return commands
    .flatMap((words) =>
      /^(?:ba|z)?sh$/.test(words[0]?.replace(/.*\//, '') ?? '') && /^-l?c$/.test(words[1] ?? '')
        ? simpleCommands(words[2] ?? '')
        : [words],
    )
    .filter(({ length }) => length > 0);
}

function filesOf(command: string, pick: (program: string, words: string[]) => string[]): string[] {
  let folder = '';
  const files: string[] = [];
  for (const [program = '', ...words] of simpleCommands(command)) {
    const within = (path: string): string => (/^(?:[/\\]|\w:)/.test(path) ? path : folder + path);
    if (program === 'cd' && words[0]) folder = `${within(words[0])}/`;
    files.push(
      ...pick(program, words)
        .filter((word) => /^[^-*$>][^*$]*$/.test(word))
        .map(within),
    );
  }
  return files.slice(0, MOST_FILES);
}

/** The words that may be files which a command prints, from the folder that it starts in. */
export function filesReadBy(command: string): string[] {
  return filesOf(command, (program, words) =>
    READERS.test(program) ? words.filter((word) => !/^[\d,]+p?$/.test(word)) : [],
  );
}

/** The files that a command writes by the plain means of a shell. A program's own output is not someone's work. */
export function filesWrittenBy(command: string): string[] {
  const written = filesOf(command, (program, words) => {
    if (/^(?:cat|echo|printf)$/.test(program))
      return words.flatMap((word) => (word.startsWith('>') ? [word.slice(1)] : []));
    return program === 'tee' || (/^(?:sed|perl)$/.test(program) && words.some((word) => /^-p?i/.test(word)))
      ? words.slice(-1)
      : [];
  });
  return written.filter((path) => /\.(?!log$|out$|tmp$)\w+$/.test(path));
}

/** Whether it only looks around. Such a command fails all the time, and teaches nothing. */
export function isExploring(command: string): boolean {
  return simpleCommands(command).every(([program = '']) => EXPLORERS.test(program));
}

/** The one line of an output that best says what went wrong. It is whole, so that it can be redacted. */
export function errorLineOf(output: string): string {
  const lines = output
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => /\w/.test(line) && !/^(?:exit code|wall time|output:$|process group|<\/?untrusted)/i.test(line));
  const short = lines.filter(({ length }) => length <= 2 * LONGEST_ERROR);
  return short.find((line) => ERROR_LINE.test(line)) ?? short.at(-1) ?? '';
}
