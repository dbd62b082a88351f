/**
 * The words with which developers explain themselves. Each entry lists alternatives in regular expression syntax,
 * for lower-case text with single spaces.
 */

const EFFECT_VERBS =
  'allow|enable|permit|let|avoid|prevent|ensure|guarantee|help|reduce|save|simplif(?:y|ie)|improve|speed|eliminate|keep|protect|encourage|minimi[sz]e|preserve';
const SUBJECTS = 'we|i|it|its|they|this|that|these|those|there|you|users?|people|callers?|no|nothing|nobody';

/** Wording that can do little but introduce a reason. */
export const CAUSE = [
  'because|due to|owing to|so that|so as (?:not )?to|in order (?:not )?(?:to|for)|therefore|hence|thereby|thus',
  '(?:the|main|primary|only|another|one|for this|for that) reasons?|motivat(?:ion|ed by)|rationale|(?:reason|why)(?=:)',
  'for \\w+ reasons|for the sake of|(?:that|this|which)(?: is|.s) why|(?:this|that) way|given that|now that',
  'the (?:goal|aim|idea|intent|intention|purpose|point|benefit|advantage)(?: here| of \\w+(?: \\w+)?)? (?:is|was|being)',
  `(?:to|(?:this|that|which|it) (?:\\w+ )?)\\s?(?:avoid|prevent)s?|otherwise,? (?:${SUBJECTS}|the)|turn(?:s|ed) out`,
  '(?<!ever |long |been \\w+ )since(?! (?:v?\\d|[0-9a-f]{7}|then|version|commit|release|last|the (?:last|beginning|start)|forever|at least|long))(?= [^#])',
  `(?<!such |well |long |soon |far |same |much |many )as (?:we|i|it|they|there|(?:this|that|these|those)(?= (?:is|are|was|were|has|have|will|would|can|does|\\w+s)\\b)|(?:the )?\\w+(?: \\w+)? (?:is|are|has|have|does|do|will|can)(?:n.t|not)?(?= ))(?! (?:is|was)[.,]| were\\b)`,
  `(?<=[,;] |^|and )so (?:${SUBJECTS}|the|let.s|just|use|add|drop|remove)|so (?:we|i|it|they|you|users|people) (?:can|could|do|does|won|will|are|is|have|need)(?:n?.t)?`,
];

/** What a change is for, or what it brings about. */
export const PURPOSE = [
  `(?:this|that|which|doing so|it)(?: change| commit| patch| approach)?(?: (?:will|would|should|can|could|may|might|also|now|\\w+ly)){0,2} (?:(?:${EFFECT_VERBS})s?|means?|makes?(?! sure)|gives?|meant|caus(?:es?|ed)|leads?|led|results? in|resulted in|breaks?|broke)`,
  `(?<!(?:need|needs|want|try|how|able|have|has|had|going|used) )to (?:${EFFECT_VERBS}|make (?:it|them|the|things|sure)|work around|match|stay|comply|mitigate|stop|be (?:able|consistent|compatible|safe|sure)|achieve|support|handle|account for|(?:proper|correct|safe|graceful)ly)`,
  'caused by|(?:improve|reduce|speed up|avoid|prevent|save)s? (?:\\w+ ){1,4}by \\w+ing',
  'without (?:this|that|it|them)|this is (?:done |needed |mainly |just )?to|(?:required|needed) (?:by|for|to)|which (?:requires|needs|expects|relies)|for \\w+ly \\w+ing',
  'by (?:avoiding|not)|(?:ensures|avoids|prevents|allows|reduces|helps) \\w+|(?<=, )so (?!far|much|many|called)\\w+|use.?cases? (?:is|for)',
  '(?<=, )(?:allowing|making|avoiding|preventing|causing|leading|resulting|saving|reducing|ensuring|letting|meaning)',
  'for (?:better|proper|accurate|consistency|compatibility|performance|security|safety|simplicity|clarity|speed|portability|faster|easier)',
  '(?:makes?|made) (?:\\w+ ){0,3}sense|no (?:need|point|reason|benefit|use case)|(?:not|n.t|is|s) worth|as a result|otherwise',
  '(?:is|are|be|s) (?:\\w+ )?(?:useful|needed|necessary|required|important|intended|better|safer|preferable)',
  '(?:we|i)(?:.ve| have)? (?:\\w+ )?(?:decided|chose|opted|want|need|prefer)|the (?:\\w+ )?(?:problem|issue|downside) (?:is|was|with)|in line with|consistent with',
];

/** A verdict on the old way or the new one. Terse messages give their reason like this, with no causal word. */
export const JUDGEMENT = [
  'slow(?:er|s|ly)?|faster|cheaper|expensive|costly|overhead|simpler|easier|harder|clearer|cleaner|safer|smaller|better|worse',
  'confus(?:ing|ion|e[sd]?)|misleading|surprising|annoying|awkward|brittle|fragile|flaky|error.prone|disruptive|complex(?:ity)?|complicated',
  'un(?:necessary|needed|safe|reliable|maintained|supported|stable|intuitive|desirable|expected)|in(?:secure|consistent|compatible|efficient|sufficient)',
  'redundant|obsolete|pointless|useless|harmful|dangerous|risk[sy]?|vulnerab\\w+|attack(?:er)?s?|non.?deterministic|end.of.life|eol|abandoned',
  'no longer|any ?more|too (?:\\w+)|lacks?|lacked|broken|breaks|broke|conflicts? with|rel(?:y|ies|ied|ying) on|(?<=\\w )(?:needed|needs|requires|expects)',
  '(?:does|do|did|would|could|is|was|are|were|ca|wo)(?:n.t| ?not)|cannot|never|impossible|(?:hard|difficult|possible) to',
  'previously|currently|used to|until now|(?:before|prior to|with) this',
  'caus(?:e[sd]?|ing)|prevent(?:s|ed)|leads? to|allows|avoids|use.?cases?|trade.?offs?|benefits?|more \\w+(?:ent|ble|ate|ust|ive|ure)',
];

/** What goes wrong without the change. Most messages give their reason by describing that. */
export const TROUBLE = [
  'fail(?:s|ed|ing|ures?)?|crash(?:e[sd]|ing)?|panic(?:s|ked)?|hangs?|hung|deadlock\\w*|races?|racy|leak\\w*|overflow\\w*|corrupt\\w*|regress\\w*',
  'silently|wrong(?:ly)?|incorrect(?:ly)?|accidental(?:ly)?|mistakenly|unexpectedly|invalid|stale|lost|loses?|stuck|r[ua]ns? out of|pollut\\w+|clutter\\w*|delays?|waste\\w*|noisy|bloat\\w*',
  'problem(?:s|atic)?|assum(?:es?|ed|ption)|(?:had|has|have) to|end(?:s|ed)? up|even (?:if|when|though)|throws?|threw|raises?|(?:may|might|could|would) (?!be (?:nice|good))\\w+',
  '\\d+(?:\\.\\d+)? ?(?:%|x|ms|[kmg]i?b)(?= |[.,])(?:.\\w+)|speed.?ups?|improve(?:s|ments?)|throughput|latency',
];

/** Sets one way against another, or what was against what is. */
export const CONTRAST = [
  'instead|rather than|in favou?r of|however|but|whereas|unfortunately|alternatives?|ideally|when(?:ever)?|if|unless|should|must|only|already',
];

/** Causal words in languages that put spaces around them. */
export const CAUSE_ABROAD = [
  'потому что|так как|поскольку|чтобы|из-за|поэтому|иначе|причина|т\\.к',
  'weil|damit|deshalb|deswegen|daher|wegen|aufgrund|denn|sonst|sodass|(?<=, )(?:da|um) (?:\\p{L}{2,} ){2}\\p{L}+',
  'parce qu\\p{L}?|puisqu\\p{L}?|afin (?:de|d|que)|à cause d\\p{L}*|en raison d\\p{L}*|pour (?:éviter|que|permettre)|sinon|car (?:il|elle|les?|la|l|ce|c|cela|nous|on)',
  'porque|ya que|debido a|puesto que|dado que|para (?:evitar|que|permitir)|por lo tanto|por eso',
  'pois|já que|devido (?:a|à|ao)|uma vez que|por causa d\\p{L}+|portanto|por isso',
];

/** Causal words in Chinese, Japanese and Korean, which join them to their neighbours. */
export const CAUSE_UNSPACED = [
  '因为|因為|由于|由於|为了|為了|以便|以免|避免|防止|因此|所以|否则|否則|原因|导致|導致',
  'ため|ので|なぜなら|理由|だから|ですから|ないように',
  '때문|위해|위하여|므로|왜냐하면|이유|따라서|않도록|[어아해려라여]서 ',
];
