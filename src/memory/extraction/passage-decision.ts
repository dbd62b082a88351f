import { unique } from '../collections.ts';
import { rejectedAlternatives } from './alternatives.ts';
import { clipReason, EXPLAINS, LONGEST_READ, quoteReason, strongest, weigh } from './reasons.ts';
import { proseSentences } from './sentences.ts';
import { asTitle, inContext, type Statement } from './statement.ts';

interface Section {
  title: string;
  text: string;
  role: 'guide' | 'changelog' | 'instructions';
}

const DECIDES = /\b(?:we (?:use|chose|decided|prefer|do not|don't|never)|by design|deliberately|intentionally)\b/i;

export function findPassageDecision({ title, text, role }: Section): Statement | null {
  const sentences = weigh(proseSentences(text.slice(0, LONGEST_READ)));
  const decision = role === 'guide' ? sentences.find((each) => DECIDES.test(each.text)) : sentences[0];
  if (!decision) return null;
  const best = strongest(sentences);
  const reason = (sentences[best]?.strength ?? 0) >= EXPLAINS ? quoteReason(text, sentences, best) : null;
  const isBreaking = role === 'changelog' && /breaking/i.test(title);
  if (!reason && !isBreaking) return null;
  return {
    form: isBreaking ? 'breaking' : 'reasoned',
    title: asTitle(decision.text),
    text: inContext([decision.text], reason ?? ''),
    reason,
    rejected: rejectedAlternatives([decision.text]),
    quotes: unique([...(reason ? [reason] : []), clipReason(decision.text)]),
    importance: role === 'changelog' ? 3 : 4,
  };
}
