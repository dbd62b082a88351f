import { posix } from 'node:path';
import { wordsPresent } from '../../adapters/git/changes.ts';
import { commitsOfFile, lastCommitTouching } from '../../adapters/git/refs.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import type { Code, DiffFilter } from '../../memory/code/port.ts';
import { unique, uniqueBy } from '../../memory/collections.ts';
import { folderOf, isDocPath, isInstructionsPath } from '../../memory/documents/doc-paths.ts';
import { namedCodeTerms } from '../../memory/extraction/code-terms.ts';
import type { CheckFinding } from '../../memory/findings.ts';

import type { ProjectStorage } from '../../memory/ports.ts';
import { tokenize } from '../../memory/search/tokenize.ts';

const MOST_COMMITS = 20;
const MOST_REFERENCES = 500;
const PATH = /^(?!.*:\/\/)(?![/~@-])[\w@.-]*(?:\/[\w@.-]*)+$|^[\w.-]*\.[A-Za-z]\w*$/;
const SYMBOL = /(?:^|\.|::)([A-Za-z_$][\w$]*?(?:_|[a-z][A-Z])[\w$]*)$/;
/** Instructions may rightly name what is gone, to keep it away. */
const SPEAKS_OF_THE_PAST =
  /\b(?:removed|deleted|renamed|replaced|formerly|no longer|used to|gone|reintroduce|bring back)\b/i;

interface Reference {
  term: string;
  line: number;
  /** A link must be exact. A name in the text may leave out folders. */
  isLink: boolean;
}

function referencesIn(text: string): Reference[] {
  const references = text.split('\n').flatMap((line, index) => {
    const linked = [...line.matchAll(/\]\(([^)#\s]+)/g)].map(([, target = '']) => target);
    const terms = SPEAKS_OF_THE_PAST.test(line) ? [] : [...namedCodeTerms(line), ...linked];
    // `path::Symbol` names both.
    return terms
      .flatMap((term) => (/[./]\w+::/.test(term) ? term.split('::') : [term]))
      .map((term) => ({
        term: term.replaceAll('\\', '/').replace(/:\d+$/, ''),
        line: index + 1,
        isLink: linked.includes(term),
      }));
  });
  return uniqueBy(references, ({ term }) => term).slice(0, MOST_REFERENCES);
}

/** A path counts as dead only if the history had it. Any other may be an example, or a build's output. */
async function isDeadPath(
  repository: Repository,
  code: Code,
  tip: string,
  file: string,
  { term, isLink }: Reference,
): Promise<boolean> {
  const readings = unique(
    [posix.join(folderOf(file), term), posix.normalize(term)].map((path) => path.replace(/\/$/, '')),
  ).filter((path) => !path.startsWith('..'));
  for (const path of readings) if (await code.has(path)) return false;
  for (const path of isLink ? [] : await code.paths())
    if (path.endsWith(`/${term}`) && (await code.has(path))) return false;
  return readings.length > 0 && (await lastCommitTouching(repository, tip, readings)) !== null;
}

/** Those of the names that the code had at one of the earlier commits or in a stored diff, and lacks now. */
async function deadSymbols(
  repository: Repository,
  { store, index }: ProjectStorage,
  code: Code,
  earlier: string[],
  names: string[],
): Promise<Set<string>> {
  const isCodePath = (path: string): boolean => !isDocPath(path);
  const now = await wordsPresent(repository, code.commit, names, isCodePath);
  const missing = names.filter((name) => !now.has(name));
  const before = await Promise.all(earlier.map((commit) => wordsPresent(repository, commit, missing, isCodePath)));
  const dead = new Set(before.flatMap((words) => [...words]));
  for (const name of missing.filter((each) => !dead.has(each))) {
    const { entries } = await index.candidates(tokenize(name).slice(0, 1), MOST_COMMITS);
    if ((await store.sources(entries.map(({ id }) => id))).some(({ codeTerms }) => codeTerms.includes(name)))
      dead.add(name);
  }
  return dead;
}

/** The paths and symbols that instruction files name and that no longer exist. */
export async function deadReferences(
  repository: Repository,
  storage: ProjectStorage,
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
      storage,
      code,
      earlier,
      unique(references.map(({ term }) => nameOf(term))).filter(Boolean),
    );
    for (const reference of references) {
      const { term, line } = reference;
      if (!dead.has(nameOf(term)) && !(PATH.test(term) && (await isDeadPath(repository, code, tip, path, reference))))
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
