import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Item } from '../../src/memory/items.ts';
import { readJsonLines } from './harness.ts';

export interface Question {
  id: string;
  kind: string;
  question: string;
  gold: string[];
}

export interface QuestionSet {
  name: string;
  commit: string;
  /** Those that the history answers. */
  questions: Question[];
}

export function readQuestionSets(data: string): QuestionSet[] {
  const names = readdirSync(data, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return names.map(({ name }) => ({
    name,
    commit: JSON.parse(readFileSync(join(data, name, 'repo.json'), 'utf8')).commit,
    questions: readJsonLines<Question>(join(data, name, 'questions.jsonl')).filter(({ kind }) => kind !== 'none'),
  }));
}

/** The position of the first hit that cites a gold source among its first three, from 1. */
export function rankOfGold({ gold }: Question, hits: Item[]): number {
  const strong = gold.filter((ref) => !/^doc:(?:.*\/)?(?:changelog|changes|history)\./i.test(ref));
  const wanted = new Set(strong.length > 0 ? strong : gold);
  const index = hits.findIndex(({ sources }) => sources.slice(0, 3).some((ref) => wanted.has(ref.replace(/#.*/, ''))));
  return index < 0 ? Number.POSITIVE_INFINITY : index + 1;
}
