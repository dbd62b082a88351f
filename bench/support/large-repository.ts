import { git, scratchFolder } from './harness.ts';

/**
 * A repository of `size` commits whose messages and changed lines are real text: those of `source`, used over again
 * with another number once they run out.
 */
export function repositoryOfSize(source: string, size: number): string {
  const messages = git(source, ['log', '--no-merges', '-z', '--format=%B', `-${size}`])
    .split('\0')
    .filter(Boolean);
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commits = Array.from({ length: size }, (_, n) => {
    const round = Math.floor(n / messages.length);
    const message = messages[n % messages.length]?.replace('\n', round > 0 ? ` ${round}\n` : '\n') ?? '';
    const content = messages[(n * 7919) % messages.length] ?? '';
    const header = `commit refs/heads/main\ncommitter Bench <bench@example.com> ${1_400_000_000 + n * 3000} +0000\n`;
    return `${header}${data(message)}M 100644 inline src/part${n % 20}/file${n % 397}.c\n${data(content)}`;
  });
  const repository = scratchFolder();
  git(repository, ['init', '-q', '--bare', '--initial-branch=main']);
  git(repository, ['fast-import', '--quiet'], commits.join(''));
  return repository;
}

/** Questions in the words of real subjects, spread over the history. */
export function sampleQuestions(source: string, count: number): string[] {
  const subjects = git(source, ['log', '--no-merges', '--format=%s']).split('\n').filter(Boolean);
  return Array.from(
    { length: count },
    (_, n) => `Why did we decide this: ${subjects[(n * 104_729) % subjects.length]}?`,
  );
}
