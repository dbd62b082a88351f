import { execFileSync } from 'node:child_process';
import { createRepository } from './repository.ts';
import { record } from './samples.ts';

/** A repository of `size` commits, of which every tenth is a decision and every hundredth reverts one. */
export function longHistory(size) {
  const repo = createRepository();
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const messageOf = (n) => {
    if (n % 100 === 99) return `Revert "Use queue ${n - 9}"`;
    return n % 10 === 0
      ? `Use queue ${n}\n\nDirect calls time out, because partner ${n} throttles us.`
      : `Add part ${n}`;
  };
  const commits = Array.from({ length: size }, (_, n) => {
    const header = `commit refs/heads/main\ncommitter Ada <${repo.dir}> ${1_600_000_000 + n * 60} +0000\n`;
    return `${header}${data(messageOf(n))}M 100644 inline src/file${n % 50}.ts\n${data(`const part${n} = 1;\n`)}`;
  });
  execFileSync('git', ['-C', repo.dir, 'fast-import', '--quiet'], { input: commits.join('') });
  repo.git('reset', '--hard');
  repo.commit('Add a record', { 'adr/0001-store.md': record(1, 'Use Postgres', 'Accepted') });
  return repo;
}
