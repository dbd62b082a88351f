/** The words by which a person shows that something is meant to last. They are for lower-case text with single spaces. */

import { CAUSE, CAUSE_ABROAD } from '../extraction/cues.ts';

export const OPENER = String.raw`^(?:(?:no+|nope|wait|stop|hey|ok(?:ay)?|actually|also|and|but|so|please|pls|again|btw|note|important|wrong|(?:that|this)(?:'s| is) (?:wrong|not right)|i (?:said|told you))\b[\s,.:;!–—-]*)*`;
const CLAUSE = `(?:${OPENER}|[,;:–—-] (?:so |and |but |please )*)`;

/** It says itself that it is meant to last. */
export const FOR_GOOD =
  /\b(?:from now on|going forward|for (?:all )?future \w+|make (?:it|that|this) (?:official|a habit|a rule)|for every (?:task|session)|in (?:the )?future,|(?:in|for|across) (?:this|our|the whole) (?:repo(?:sitory)?|project|code ?base|monorepo|team)\b.*\b(?:we|use|never|always|must|should|don't|do not|prefer)|(?:we|use|never|always)\b.*\b(?:in|for) (?:this|our) (?:repo(?:sitory)?|project|code ?base|monorepo)|(?:our|the) (?:rule|convention|policy) is|as a rule)|^(?:please )?remember(?: that|:|,| we| never| always)/;
export const RULE = new RegExp(
  [
    String.raw`${CLAUSE}(?:we |(?:you|we) (?:should|must|can) )?(?:never(?! ?mind| (?:thought|knew|said|seen|heard|got|saw|had|did|used|worked|happen))|always(?! (?:fail|get|see|thought|forg[eo]t|ha[ds]|been|returns|happen|seem))) \w`,
    `${CLAUSE}(?:don't|do not|stop) (?:ever |use |using |adding )`,
    String.raw`${CLAUSE}we (?:don't|do not|only|no longer) (?:use|allow|commit|write|support|mock|edit|push)\b`,
    `${CLAUSE}(?:i |we )?prefer .+ (?:over|to|instead of|rather than) `,
    String.raw`\b(?:must|should) (?:always|never) `,
    `${CLAUSE}we use .+(?:, not|instead of|rather than) `,
    String.raw`^(?:no+|nope|wrong)\b[\s,.:;!–—-]+(?:please )?(?:we )?use \S+.*(?:, not|instead of|rather than) `,
    String.raw`(?:^|[\s,])(?:никогда не|всегда (?:используй|пиши|запускай)|(?:verwende|benutze|nutze) (?:nie(?:mals)?|immer)|(?:nunca|siempre) us[ae]s?|n'utilise[z]? jamais|utilise[z]? toujours)\s|永远不要|以后(?:都|不要|请)|不要再|今後は`,
  ].join('|'),
);
export const CHOICE = new RegExp(
  String.raw`${CLAUSE}(?:let's|let us|we(?:'ll| will|'re going to| are going to)) (?:use|go with|switch to|stick (?:with|to)|standardi[sz]e on|adopt|keep using)\b|\b(?:we|i)(?:'ve| have)? (?:decided|agreed|settled on)\b|\b(?:we've|we have) (?:picked|chosen)\b|\bteam (?:voted|agreed|decided)|${OPENER}(?:decided|decision|final call)[,:]`,
);
export const FOR_ONCE =
  /\b(?:for now|(?:for|at) the moment|i'?m (?:on|at|in|about to)|while (?:i|we|it|the)|(?:just )?this (?:once|time)|right now|today|temporar\w+|yet|until|(?:in|for|on|during) (?:this|that) (?:one )?(?:file|function|method|case|test|task|pr|commit|session|step|line|run|change|answer|reply))\b|\bthis one\b|^(?!no|.*\b(?:we|our)\b).*\bhere\b/;
export const MUSING =
  /[?？]["')]?$|^(?:is|are|does|did|can|what'?s?|hows|which|where'?s?|when do)\b|^(?:what if|suppose|imagine|maybe|perhaps|should (?:we|i)|could (?:we|you)|would|why|how|if )|\b(?:maybe|might|not sure|wonder\w*|hypothetical\w*|thinking (?:of|about)|haven't decided|says?:|said:|says? (?:that|you|to)|saying|(?:i|we) (?:read|heard)|blog|(?:last|old|previous) (?:company|job|team))/;

/** It opens by asking for a piece of work. */
export const REQUEST =
  /^(?:(?:ok|now|please|pls|can you|could you|also|then),? )*(?:add|fix|write|create|implement|update|rename|remove|delete|refactor|run|explain|show|translate|make|move|change|check|find|look|help|generate|build|try|revert|undo|summari[sz]e|review|debug|bump|convert|replace|grep|search|list|count)\b/;

/** Each alone is too common. With a second hint, it tells how things are done here. */
export const GENERAL_HINTS: readonly RegExp[] = [
  // It speaks of the whole project.
  /\b(?:(?:in|for|across|on) (?:this|our|the (?:whole|entire)) (?:repo(?:sitory)?|monorepo|project|code ?base|app|crate|package|service|library|team)|everywhere|anywhere|all (?:our|new)|(?:anything|everything) we|(?:project|repo|team)[- ]wide)\b|\b(?:we|our)\b.*\bhere\b/,
  // It tells of a habit.
  /\b(?:we(?: (?:only|always|never|don't|do not|aren't|no longer))|we (?!(?:need|want|should|could|can|might|have|had|got|get|were|just|still|see|think|will|are|\w+ed)\b)[a-z]+|we(?:'re| are) (?:sticking|staying|standardi)\w*|we(?:'ve)? (?:moved (?:off|away)|dropped|banned|settled)|how we|our \w+(?: \w+)? (?:only|go|are|must|live))\b/,
  // It names a norm.
  /\b(?:rule|convention|policy|standard|contract|by design|on purpose|no exceptions|keep it that way|only (?:supported|allowed)|(?:not|isn'?t) allowed|forbidden|banned|settled|rejected|non-?negotiable|going back)\b/,
  // It holds for every case.
  /\b(?:every ?time|whenever (?:you|we)|each time|(?:new|every) \w+ (?:are|go(?:es)?|gets?|needs?|must)|any ?more|no more|must(?: not)?|(?:has|have) to (?:be|run|go)|ever|never|always)\b/,
  // It gives things their place.
  /\b(?:belongs? in|go(?:es)? (?:in|into|through|thru)|lives? (?:in|next|under)|(?:is|are) (?:frozen|legacy|deprecated|reserved|generated|off.limits|(?:append|read).only)|owns? it|source of truth|stays? internal)\b/,
];

/** These also make up most one-off corrections, so they only support a general hint. */
export const SUPPORTING_HINTS: readonly RegExp[] = [
  // It refuses what the agent did.
  /^(?:no+|nope|wrong|not like that|stop)\b|\b(?:that's not how|(?:did it|wrong) again|i (?:already )?told you|you keep|(?:second|third|last) time|stop \w+ing)\b/,
  // It rules something out.
  /(?:^|[,.:;] )(?:no \w+(?: \w+)?(?:$|[,.]| no | in | outside | or )|not \w+$|(?:don't|do not) (?:hand.)?(?:edit|patch|touch|commit|call|import|add|mock)\b)|\b\w+ only\b|\bonly for\b|, not |\brather than\b|\binstead of\b/,
  // It gives its reason.
  new RegExp(String.raw`(?:^|\P{L})(?:${[...CAUSE.slice(0, 1), ...CAUSE_ABROAD].join('|')})(?!\p{L})`, 'u'),
];

/** The rule itself is in the sentence before. */
export const POINTS_BACK = /\b(?:do|keep to|stick to|remember|make) (?:that|this|it)\b/;
