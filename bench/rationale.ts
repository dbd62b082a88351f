import { join } from 'node:path';
import { EXPLAINS, sentenceStrength } from '../src/memory/extraction/reasons.ts';
import { printTable, readJsonLines, requireArguments } from './support/harness.ts';

const [data = ''] = requireArguments('bench/rationale.ts KERNEL_RATIONALE_DATA', 1);
const sentences = readJsonLines<{ text: string; rationale: boolean }>(join(data, 'sentences.jsonl'));
const found = sentences.filter(({ text }) => sentenceStrength(text) >= EXPLAINS);
const right = found.filter(({ rationale }) => rationale).length;
const wanted = sentences.filter(({ rationale }) => rationale).length;

printTable([
  {
    Sentences: sentences.length,
    Precision: right / found.length,
    Recall: right / wanted,
    F1: (2 * right) / (found.length + wanted),
  },
]);
