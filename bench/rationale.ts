import { join } from 'node:path';
import { EXPLAINS, SUPPORTS, sentenceStrength } from '../src/memory/extraction/reasons.ts';
import { printTable, readJsonLines, requireArguments } from './support/harness.ts';

const [data = ''] = requireArguments('bench/rationale.ts KERNEL_RATIONALE_DATA', 1);
const sentences = readJsonLines<{ text: string; rationale: boolean }>(join(data, 'sentences.jsonl'));
const wanted = sentences.filter(({ rationale }) => rationale).length;

printTable(
  Object.entries({ 'Can be quoted in a reason': SUPPORTS, 'Makes a decision by itself': EXPLAINS }).map(
    ([name, least]) => {
      const found = sentences.filter(({ text }) => sentenceStrength(text) >= least);
      const right = found.filter(({ rationale }) => rationale).length;
      return {
        Sentence: name,
        Precision: right / found.length,
        Recall: right / wanted,
        F1: (2 * right) / (found.length + wanted),
      };
    },
  ),
);
