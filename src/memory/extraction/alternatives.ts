import { unique } from '../collections.ts';
import { collapseWhitespace } from '../text.ts';

const MOST_ALTERNATIVES = 4;
const MOST_WORDS = 9;

/** Each pattern captures the text that starts with the way that lost. */
const TURNED_DOWN = [
  /\b(?:instead of|rather than|as opposed to|in place of|decided against|(?:decided|chose|opted) not to|anstatt|anstelle von|au lieu de|en (?:lugar|vez) de|ao invés de|em vez de) (.{2,120})/i,
  /вместо (.{2,120})/i,
  /\b(?:we|i) (?:also |first |initially )?(?:considered|tried(?! to)|evaluated|rejected|could have) (.{2,120})/i,
  /\balternative (?:would be|was|is|would have been) (?:to )?(.{2,120})/i,
  /^(?:\S{1,40}: )?(?:we )?(?:replace[sd]? (.{2,60}?) (?:with|by)|(?:drop|remove|deprecate)[a-z]{0,3} (.{2,60}?) in favou?r of|(?:switch|migrate)[a-z]{0,2} (?:\S+ ){0,3}from (.{2,60}?) to|prefer .{2,60}? over (.{2,120}))/i,
];
const MENTIONS_CHOICE =
  /instead|rather|oppos|place|against|not to|statt|stelle|lieu|lugar|vez|invés|вместо|consider|tried|evaluat|reject|could have|alternat|favo|switch|migrat|prefer/i;
const PHRASE_END =
  /[,;:!?](?: |$)|\.(?: |$)| [(–—-]+ | \(| (?:because|since|as|so|but|which|when|where|if|and|for|in order|due|we|weil|porque|parce|потому|to (?:avoid|prevent|make|keep|allow|reduce|ensure))\b/;

function phraseOf(rest: string): string | null {
  const phrase = rest.split(PHRASE_END, 1)[0]?.trim() ?? '';
  const isVague = /^(?:it|this|that|them|these|those|doing (?:so|this|that)|not|the)$/i.test(phrase);
  return phrase.length < 2 || isVague ? null : phrase.split(' ', MOST_WORDS).join(' ');
}

/** What the sentences say was not chosen: "npm" for "Use pnpm instead of npm". */
export function rejectedAlternatives(sentences: string[]): string[] {
  const phrases: string[] = [];
  for (const sentence of sentences.filter((each) => MENTIONS_CHOICE.test(each)).map(collapseWhitespace)) {
    // "It returned null instead of throwing" describes a fault: there the alternative is the way that was wanted.
    if (
      /\b(?:previously|was|were|incorrectly|wrongly|accidentally|mistakenly|bug|used to)\b.{0,200}\b(?:instead of|rather than)/i.test(
        sentence,
      )
    )
      continue;
    for (const pattern of TURNED_DOWN) {
      const phrase = phraseOf(pattern.exec(sentence)?.slice(1).find(Boolean) ?? '');
      if (phrase) phrases.push(phrase);
    }
  }
  return unique(phrases).slice(0, MOST_ALTERNATIVES);
}
