/** What a commit's subject and paths say about the kind of change, whatever reason it gives. */

/** A Conventional Commits type, an area such as `cli:` or a tag in brackets. */
const PREFIX = /^(?:[\w./,*-]{1,40}(?:\([^)]{0,40}\))?!?: |\[[^\]]{1,30}\]:? ){1,3}/;

const CHOICE =
  /^(?:(?:re)?(?:use|switch|replace|migrate|move|adopt|prefer|drop|remove|deprecate|disable|enable|disallow|forbid|ban|require|pin|stop|keep|allow|default|split|vendor|enforce|limit|restrict|introduce|support|treat)(?:[sd]|e[sd]|[pn]?ed|ing)?|don.?t|do not|never|always|only|no longer|get rid of)\b|\b(?:instead of|rather than|in favou?r of|by default)\b/;
const CHOICE_OF_TOOL = /^(?:switch|migrate|adopt|prefer|replace)|\b(?:instead of|rather than|in favou?r of)\b/;
const TRIVIAL =
  /\b(?:typos?|spelling|misspel\w+|grammar|wording|reword|rephrase|punctuation|indentation|(?:trailing|fix) whitespace|(?:broken|dead) links?|release.notes|changelog|copyright|nits?|tidy.?ups?|cosmetics?|wip|fixup|(?:review|pr) (?:comments|feedback)|badges?|gofmt|rustfmt|clippy|pep8)\b|^(?:merge (?:branch|pull|remote|tag|commit)|(?:prepare|publish|release|bump(?:ed)?(?: version)?(?: to)?|version) (?:for |release |version )?v?\d|bump(?:ed)? (?:the )?version|v?\d+\.\d+\S*$|(?:re)?format(?:ting)?$|lint(?:ing)?$|initial commit|squashed )/;
const UPKEEP =
  /^(?:docs?|tests?|style|readme|examples?|bench\w*)\b|\b(?:tests?|docs?|documentation|docstrings?|readme|comments?|examples?|warnings?|lint\w*|unused|clean.?ups?|flaky|minor|dead code|(?:fix|improve|update|tweak|better) (?:\S+ ){0,2}(?:log|error) messages?)\b|^(?:\S+ )?(?:(?:bump|upgrade|update)\w{0,2} .{0,60}(?:v?\d|version|dep)|clarify|document|mention)/;
const FIX = /^(?:bug|hot)?fix|^correct/;

const SUPPORTING_PATH =
  /(?:^|\/)(?:test(?:s|suite|ing)?|__tests__|specs?|testdata|fixtures|docs?|examples?|bench\w*)\/|[._-](?:tests?|spec)\.\w+$|(?:^|\/)test_[^/]*$|\.(?:md|rst|adoc)$/i;
const MANIFEST =
  /(?:^|\/)(?:package\.json|cargo\.toml|go\.mod|pyproject\.toml|setup\.py|gemfile|pom\.xml|build\.gradle|dockerfile|cmakelists\.txt)$/i;

export interface ChangeKind {
  /** Never a decision: spelling, layout, releases. */
  isTrivial: boolean;
  /** Picks one way of doing something: use, drop, never. */
  isChoice: boolean;
  /** Puts one tool or approach in the place of another. */
  isSwitch: boolean;
  isFix: boolean;
  /** The subject is about tests, docs, warnings or versions. */
  isUpkeep: boolean;
}

export function changeKind(subject: string): ChangeKind {
  const whole = subject.toLowerCase();
  const action = whole.replace(PREFIX, '');
  return {
    isTrivial: TRIVIAL.test(action) && !CHOICE_OF_TOOL.test(action),
    isChoice: CHOICE.test(action),
    isSwitch: CHOICE_OF_TOOL.test(action),
    isFix: FIX.test(whole) || FIX.test(action),
    isUpkeep: UPKEEP.test(whole),
  };
}

export function touchesOnlySupport(paths: string[]): boolean {
  return paths.length > 0 && paths.every((path) => SUPPORTING_PATH.test(path));
}

export function reachesWholeProject(paths: string[]): boolean {
  return paths.length >= 10 || paths.some((path) => MANIFEST.test(path));
}
