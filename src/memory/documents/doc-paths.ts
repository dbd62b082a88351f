export type DocFormat = 'markdown' | 'rst' | 'asciidoc';

const MARKUP = /\.(?:md|mdx|mdc|markdown|rst|adoc|asciidoc)$/i;
const PLAIN_DOC =
  /(?:^|\/)(?:readme|architecture|contributing|hacking|design|decisions|changelog|changes|history|news|release.?notes|upgrading|faq)(?:\.txt)?$|(?:^|\/)(?:docs?|documentation)\/(?:.*\/)?(?!cmakelists|requirements|robots|spelling)[^/]*\.txt$/i;
const INSTRUCTIONS =
  /(?:^|\/)(?:(?:agents|claude|gemini)(?:\.\w+)?\.md|copilot-instructions\.md|[^/]*\.instructions\.md|\.(?:cursor|windsurf|cline)rules)$|(?:^|\/)\.(?:(?:claude|cursor|windsurf)\/|cline)rules\//i;
const CHANGELOG =
  /(?:^|\/)(?:change.?log|changes|history|news|release.?notes|releases)(?:[._-]?v?\d[\w.]*|\.\w+)?$|(?:^|\/)\.?(?:changelogs?|changeset|release.?notes|releases)\/(?!readme|index)/i;
/** Legal text, forms and the inputs of tests say nothing of the project's decisions. */
const BOILERPLATE =
  /(?:^|\/)(?:licen[cs]es?|copying|notices?|authors|thanks|contributors|code.of.conduct|pull_request_template|issue_template)(?:[./-]|$)|(?:^|\/)(?:fixtures?|testdata|test.data|__(?:snapshots|fixtures)__)\//i;

const RECORD_FOLDER = /(?:^|\/)[._]?(?:adrs?|madr|(?:[\w-]*[-_])?decisions?(?:[-_]?(?:records?|log))?)\//i;
const RECORD_FILE = /(?:^|[/_ -])adr[-_ ]?(?:[a-z]+-)?\d+[^/]*$/i;

export function isDocPath(path: string): boolean {
  return (MARKUP.test(path) || PLAIN_DOC.test(path) || INSTRUCTIONS.test(path)) && !BOILERPLATE.test(path);
}

export function isInstructionsPath(path: string): boolean {
  return INSTRUCTIONS.test(path);
}

export function isChangelogPath(path: string): boolean {
  return CHANGELOG.test(path);
}

/** Where decision records are usually kept. A record elsewhere is known by its content. */
export function isRecordPath(path: string): boolean {
  return RECORD_FOLDER.test(path) || RECORD_FILE.test(path);
}

/** Plain text is read as reStructuredText, whose underlined headings it shares. */
export function formatOf(path: string): DocFormat {
  if (/\.(?:adoc|asciidoc)$/i.test(path)) return 'asciidoc';
  return /\.(?:rst|txt)$/i.test(path) ? 'rst' : 'markdown';
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** The file's name without its extension, or its folder's name if the file only stands for the folder. */
export function stemOf(path: string): string {
  const [name = '', parent] = path.split('/').reverse();
  const stem = name.replace(/(?<=.)\.\w+$/, '');
  return parent && /^(?:index|readme)$/i.test(stem) ? parent : stem;
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
