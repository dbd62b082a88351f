import { unique } from '../collections.ts';
import { withoutMarkup } from '../documents/outline.ts';
import { rejectedAlternatives } from './alternatives.ts';
import { changeKind } from './change-kinds.ts';
import {
  clipReason,
  EXPLAINS,
  GIVES_CAUSE,
  isQuestion,
  LONGEST_READ,
  LOOKS_BACK,
  quoteReason,
  strongest,
  type Weighed,
  weigh,
} from './reasons.ts';
import { proseSentences } from './sentences.ts';
import { asTitle, inContext, type Statement } from './statement.ts';

interface Passage {
  title: string;
  text: string;
  role: 'guide' | 'changelog' | 'instructions';
}

/** The project speaks of its own choice, where most of a manual tells its readers what they can do. */
const DECIDES =
  /\b(?:we(?:'ve| have)? (?:\w+ly )?(?:chose|choose|chosen|decided|opted|prefer|avoid|switched|moved|dropped|rejected|settled|never|do not|don't|no longer|use|keep|pin|require)|(?:was|were|been) (?:chosen|decided|rejected|dropped)|by design|deliberately|intentionally|on purpose|design (?:decision|choice)|wir (?:haben uns|verwenden|nutzen)|nous (?:avons choisi|utilisons)|elegimos|decidimos|usamos)\b|мы (?:выбрали|решили|используем|отказались)|我们(?:选择|决定|使用|采用)|採用し|選択しました|선택했/i;
/** Looser than what makes a decision here: enough to be worth a model's look. */
export const WEIGHS_A_CHOICE = new RegExp(
  `${DECIDES.source}|\\b(?:the reason|rationale|trade-?offs?|for \\w+ reasons|this is because|(?:that|this|which) is why)\\b`,
  'i',
);
const FORBIDS = /^(?:never|always|do not|don't|avoid|prefer|use)\b|\b(?:must(?: not)?|never)\b/i;
const TUTORIAL =
  /\b(?:you|your|let's|(?:this|the following|our) (?:example|tutorial|guide|case|section)|above|below|here|now)\b/i;
const ASKS_WHY =
  /(?:^|: )(?:why(?! use| choose| \S+ my | .*above)|rationale|warum|pourquoi|почему|为什么|なぜ)(?![a-z])[^:]{6,}$/i;
const DESIGN_TOPIC =
  /architecture|design|rationale|principles?|philosophy|conventions?|polic(?:y|ies)|contributing|internals/i;
const BREAKING_TOPIC = /breaking|(?:backwards?.)?incompatib/i;
const BREAKING_ENTRY = /^\W{0,12}breaking(?: changes?)?[\]):*_]/i;

interface Choice {
  /** What was decided, as the passage words it. */
  said: string;
  /** The index of the sentence that gives the reason, or -1. */
  explained: number;
  importance: number;
}

/** The best reason in the paragraph of a sentence, no more than two sentences from it. */
function reasonNear(sentences: Weighed[], index: number, enough: number): number {
  const isNear = (other: Weighed, position: number): boolean =>
    other.block === sentences[index]?.block && position >= index - 1 && position <= index + 2;
  return strongest(
    sentences.map((each, position) =>
      isNear(each, position) && each.strength >= enough ? each : { ...each, strength: 0 },
    ),
  );
}

function guideChoice(title: string, sentences: Weighed[]): Choice | null {
  const best = strongest(sentences);
  if (ASKS_WHY.test(title) && (sentences[best]?.strength ?? 0) >= EXPLAINS) {
    return { said: title.split(': ').at(-1) ?? title, explained: best, importance: 4 };
  }
  const isDesign = DESIGN_TOPIC.test(title);
  for (const [index, { text }] of sentences.entries()) {
    const isChoice = DECIDES.test(text) || (isDesign && FORBIDS.test(text));
    if (
      !isChoice ||
      TUTORIAL.test(text) ||
      isQuestion(text) ||
      /^\p{Ll}+ /u.test(text) ||
      /^(?:if|when|suppose)\b/i.test(text)
    )
      continue;
    const explained = reasonNear(sentences, index, isDesign ? EXPLAINS : GIVES_CAUSE);
    const before = sentences[index - 1];
    const said = LOOKS_BACK.test(text) && before && before.block === sentences[index]?.block ? before.text : text;
    if (explained >= 0 || (/\b(?:chose|decided|opted)\b/.test(text) && rejectedAlternatives([text]).length > 0)) {
      return { said, explained: explained < 0 ? index : explained, importance: isDesign ? 4 : 3 };
    }
  }
  return null;
}

/** A changelog entry or a rule opens with what it decides. */
function entryChoice({ role }: Passage, sentences: Weighed[], isBreaking: boolean): Choice | null {
  const said = sentences[0]?.text;
  if (!said) return null;
  const kind = changeKind(withoutMarkup(said));
  const isChoice = role === 'instructions' || kind.isChoice || kind.isSwitch;
  const best = strongest(sentences);
  const explained = (sentences[best]?.strength ?? 0) >= (isChoice || isBreaking ? EXPLAINS : GIVES_CAUSE) ? best : -1;
  const isRoutine =
    role === 'changelog' &&
    (kind.isTrivial ||
      kind.isFix ||
      kind.isUpkeep ||
      /^released?\b/i.test(said) ||
      sentences[0]?.block.kind !== 'item');
  if (isBreaking ? sentences[0]?.block.kind !== 'item' : explained < 0 || isRoutine) return null;
  return { said, explained, importance: role === 'instructions' ? 4 : isChoice || isBreaking ? 3 : 2 };
}

export function findPassageDecision(passage: Passage): Statement | null {
  const { title, text, role } = passage;
  if (role === 'guide' && !DECIDES.test(text) && !ASKS_WHY.test(title) && !DESIGN_TOPIC.test(title)) return null;
  const sentences = weigh(proseSentences(text.slice(0, LONGEST_READ)));
  const isBreaking =
    role === 'changelog' && (BREAKING_ENTRY.test(text) || BREAKING_TOPIC.test(title.replace(/non.?breaking/i, '')));
  const choice = role === 'guide' ? guideChoice(title, sentences) : entryChoice(passage, sentences, isBreaking);
  if (!choice) return null;
  const reason = quoteReason(text, sentences, choice.explained) || null;
  return {
    form: isBreaking ? 'breaking' : 'reasoned',
    title: asTitle(withoutMarkup(choice.said)),
    text: inContext([choice.said], reason ?? ''),
    reason,
    rejected: rejectedAlternatives([withoutMarkup(choice.said)]),
    quotes: unique([...(reason ? [reason] : []), clipReason(choice.said)]),
    importance: choice.importance,
  };
}
