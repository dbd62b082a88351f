import ignore, { type Ignore } from 'ignore';
import { folderOf } from '../documents/doc-paths.ts';

export type PathFilter = (path: string) => 'read' | 'skip';

const VENDORED =
  /(?:^|\/)(?:node_modules|bower_components|_?vendor(?:ed)?|third[-_]?party|3rdparty|Pods|\.yarn|\.?venv|site-packages|dist|__generated__)\//i;
const GENERATED =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum)$|\.(?:lockb?|min\.(?:js|css)|map|snap|svg|pb\.(?:go|cc|h)|po|pot)$|_pb2(?:_grpc)?\.py$|[._]generated\.\w+$/i;
const SECRET =
  /(?:^|\/)(?:\.env(?:rc|[._-][^/]*)?|\.(?:npmrc|pypirc|netrc|htpasswd|pgpass|git-credentials)|id_(?:rsa|dsa|ecdsa|ed25519)[^/]*|(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml|ini|txt))?)$|\.(?:env|pem|key|p12|pfx|jks|keystore|ppk|tfvars|tfstate)$/i;
const FOREIGN_ATTRIBUTE = /\s(-?)linguist-(?:vendored|generated)(=false)?(?:=true)?(?=\s|$)/;

/** The text of a `.gitignore` or `.gitattributes`, and where it is. */
export interface RuleFile {
  path: string;
  text: string;
}

/** The lines of a `.gitattributes` that mark files as vendored or generated, as gitignore patterns. */
function foreignPatterns(text: string): string[] {
  return text.split('\n').flatMap((line) => {
    const [mark, unset, isFalse] = FOREIGN_ATTRIBUTE.exec(line) ?? [];
    return mark ? [`${unset || isFalse ? '!' : ''}${line.trim().split(/\s/, 1)[0]}`] : [];
  });
}

/** As in git, the rules of a deeper folder overrule those above it. */
function matcher(files: RuleFile[], patternsOf: (text: string) => string | string[]): (path: string) => boolean {
  const rules = new Map<string, Ignore>();
  for (const { path, text } of files) {
    rules.set(
      folderOf(path),
      (rules.get(folderOf(path)) ?? ignore({ ignoreCase: false, allowRelativePaths: true })).add(patternsOf(text)),
    );
  }
  return (path) => {
    for (let folder = folderOf(path); ; folder = folderOf(folder)) {
      const { ignored, unignored } = rules.get(folder)?.test(folder ? path.slice(folder.length + 1) : path) ?? {};
      if (ignored || unignored || !folder) return ignored === true;
    }
  };
}

/** Skips what is not the project's own writing, and what may hold secrets. */
export function createPathFilter(ruleFiles: RuleFile[], ignoreSetting: string[]): PathFilter {
  const named = (name: string): RuleFile[] => ruleFiles.filter(({ path }) => path.endsWith(name));
  const isIgnored = matcher(named('.gitignore'), String);
  const isForeign = matcher(named('.gitattributes'), foreignPatterns);
  const excluded = ignore({ allowRelativePaths: true }).add(ignoreSetting);
  const verdicts = new Map<string, 'read' | 'skip'>();
  return (path) => {
    let verdict = verdicts.get(path);
    if (!verdict) {
      const isKnown = VENDORED.test(path) || GENERATED.test(path) || SECRET.test(path);
      verdict = isKnown || excluded.ignores(path) || isIgnored(path) || isForeign(path) ? 'skip' : 'read';
      verdicts.set(path, verdict);
    }
    return verdict;
  };
}
