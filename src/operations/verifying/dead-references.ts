import { posix } from 'node:path';
import { wordsPresent } from '../../adapters/git/changes.ts';
import { commitsOfFile, lastCommitTouching } from '../../adapters/git/refs.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import type { Code, DiffFilter } from '../../memory/code/port.ts';
import { unique, uniqueBy } from '../../memory/collections.ts';
import { folderOf, isDocPath, isInstructionsPath } from '../../memory/documents/doc-paths.ts';
import { namedCodeTerms } from '../../memory/extraction/code-terms.ts';
import type { CheckFinding } from '../../memory/findings.ts';

const MOST_REFERENCES = 500;
const PATH = /^(?!.*:\/\/)(?![/~@-])[\w@.-]*(?:\/[\w@.-]*)+$|^[\w.-]*\.[A-Za-z]\w*$/;
const SYMBOL = /(?:^|\.|::)([A-Za-z_$][\w$]*?(?:_|[a-z][A-Z])[\w$]*)$/;
/** Instructions may rightly name what is gone, to keep it away. */
const SPEAKS_OF_THE_PAST =
  /\b(?:removed|deleted|renamed|replaced|formerly|no longer|used to|gone|reintroduce|bring back)\b/i;

interface Reference {
  term: string;
  line: number;
}

function referencesIn(text: string): Reference[] {
  const references = text.split('\n').flatMap((line, index) => {
    const linked = [...line.matchAll(/\]\(([^)#\s]+)/g)].map(([, target = '']) => target);
    const terms = SPEAKS_OF_THE_PAST.test(line) ? [] : [...namedCodeTerms(line), ...linked];
    // `path::Symbol` names both.
    return terms
      .flatMap((term) => (/[./]\w+::/.test(term) ? term.split('::') : [term]))
      .map((term) => ({ term: term.replaceAll('\\', '/').replace(/:\d+$/, ''), line: index + 1 }));
  });
  return uniqueBy(references, ({ term }) => term).slice(0, MOST_REFERENCES);
}

/** A path counts as dead only if the history had it. Any other may be an example, or a build's output. */
async function isDeadPath(
  repository: Repository,
  code: Code,
  tip: string,
  file: string,
  term: string,
): Promise<boolean> {
  const readings = unique(
    [posix.join(folderOf(file), term), posix.normalize(term)].map((path) => path.replace(/\/$/, '')),
  ).filter((path) => !path.startsWith('..'));
  for (const path of readings) if (await code.has(path)) return false;
  for (const path of await code.paths()) if (path.endsWith(`/${term}`) && (await code.has(path))) return false;
  return readings.length > 0 && (await lastCommitTouching(repository, tip, readings)) !== null;
}

/** Those of the names that the code had at the base, or when the file was written or last edited, and lacks now. */
async function deadSymbols(
  repository: Repository,
  code: Code,
  earlier: string[],
  names: string[],
): Promise<Set<string>> {
  const isCodePath = (path: string): boolean => !isDocPath(path);
  const now = await wordsPresent(repository, code.commit, names, isCodePath);
  const missing = names.filter((name) => !now.has(name));
  const before = await Promise.all(earlier.map((commit) => wordsPresent(repository, commit, missing, isCodePath)));
  return new Set(before.flatMap((words) => [...words]));
}

/** The paths and symbols that instruction files name and that no longer exist. */
export async function deadReferences(
  repository: Repository,
  code: Code,
  { base, tip }: { base: string; tip: string },
  filter: DiffFilter,
): Promise<CheckFinding[]> {
  const findings: CheckFinding[] = [];
  for await (const [path, text] of code.texts(
    (await code.paths()).filter((each) => isInstructionsPath(each) && filter.lists(each)),
  )) {
    const references = referencesIn(text);
    const nameOf = (term: string): string => (term.includes('/') ? '' : (SYMBOL.exec(term)?.[1] ?? ''));
    const edits = await commitsOfFile(repository, tip, path);
    const earlier = unique([base, ...edits.slice(0, 1), ...edits.slice(-1)]);
    const dead = await deadSymbols(
      repository,
      code,
      earlier,
      unique(references.map(({ term }) => nameOf(term))).filter(Boolean),
    );
    for (const { term, line } of references) {
      if (!dead.has(nameOf(term)) && !(PATH.test(term) && (await isDeadPath(repository, code, tip, path, term))))
        continue;
      findings.push({
        kind: 'dead-reference',
        path,
        line,
        message: `${term} no longer exists`,
        id: null,
        title: null,
        reason: null,
        sources: [],
      });
    }
  }
  return findings;
}
