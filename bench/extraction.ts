import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chooseModel } from '../src/adapters/models/choose.ts';
import { parseCommitMessage } from '../src/memory/extraction/commit-message.ts';
import { groundedFinding } from '../src/memory/model/grounding.ts';
import { jsonSchemaOf, type Prompt, parseAnswer } from '../src/memory/model/prompt.ts';
import { EXTRACT, extractInput } from '../src/memory/model/prompts/extract.ts';
import { RELATE, relateInput, type Statement, type Verdict } from '../src/memory/model/prompts/relate.ts';
import { withReading } from '../src/memory/model/reading.ts';
import { MOST_TOKENS_A_CALL, membersOf, packCalls, unitOf } from '../src/memory/model/units.ts';
import type { Source } from '../src/memory/records.ts';
import { redact } from '../src/memory/redaction/redact.ts';
import { Digest } from '../src/memory/sessions/digest.ts';
import { effectiveSettings, settingsFromEnvironment } from '../src/memory/settings.ts';
import { commitSource } from '../src/memory/sources/commit-source.ts';
import { git, printTable, readJsonLines, requireArguments } from './support/harness.ts';

const [clones = '', half = 'check'] = requireArguments(
  'bench/extraction.ts FOLDER_OF_CLONES [tune|check], with BRAIN_MODEL set',
  1,
);
const model = chooseModel(
  effectiveSettings({ user: {}, project: {}, environment: settingsFromEnvironment(process.env) }),
  'extract',
);

function labels<Row>(name: string): (Row & { repo: string })[] {
  return readJsonLines<Row & { repo: string; half: string }>(
    fileURLToPath(new URL(`labels/${name}.jsonl`, import.meta.url)),
  ).filter((row) => row.half === half);
}

async function sourceAt(repo: string, sha: string): Promise<Source> {
  const [message = '', names = ''] = git(join(clones, repo.split('/')[1] ?? ''), [
    'show',
    '--format=%B%x00',
    '--name-only',
    '--no-renames',
    sha,
  ]).split('\0');
  const [text = ''] = await redact([message.trim()]);
  const facts = { sha, author: '', date: '', landed: '', codeTerms: [], diffIncomplete: false };
  return commitSource(
    { ...facts, text, message: parseCommitMessage(text), paths: names.split('\n').filter(Boolean) },
    [],
  );
}

async function ask<Answer>(prompt: Prompt<Answer>, input: string): Promise<Answer> {
  const answer = await model?.complete({
    system: prompt.system,
    input,
    schema: jsonSchemaOf(prompt),
    maxOutputTokens: 15_000,
  });
  return parseAnswer(prompt, answer?.text ?? '');
}

async function readByModel(sources: Source[]): Promise<Source[]> {
  const calls = packCalls(
    sources.map((source) => unitOf([source])).filter(({ parts }) => parts.length > 0),
    MOST_TOKENS_A_CALL,
  );
  const read = await Promise.all(
    calls.map(async (units) => {
      const { decisions } = await ask(EXTRACT, extractInput(units));
      return units.flatMap((unit, index) => {
        const decision = decisions.find(({ source }) => source === index + 1);
        return membersOf(unit).map((source) =>
          withReading(source, '', decision ? (groundedFinding(decision, source, unit) ?? 'ungrounded') : null),
        );
      });
    }),
  );
  return sources.map((source) => read.flat().find(({ id }) => id === source.id) ?? source);
}

function turnOf(text: string, index: number): Source[] {
  const speakers = { host: 'codex', session: String(index), subagent: null, branch: null, person: null } as const;
  const digest = new Digest(speakers, () => false, {});
  digest.take({ type: 'said', text, date: '' });
  return digest.sources().slice(1);
}

const commits = labels<{ commit: string; isDecision: boolean }>('sources');
const messages = labels<{ text: string; isDecision: boolean }>('messages');
const sources = await Promise.all(commits.map(({ repo, commit }) => sourceAt(repo, commit)));
const turns = messages.flatMap(({ text }, index) => turnOf(text, index));

function score(name: string, labelled: { isDecision: boolean }[], results: Source[]): Record<string, string | number> {
  const found = labelled.filter((_, index) => results[index]?.finding && !results[index].finding.isDoubted);
  const right = found.filter(({ isDecision }) => isDecision).length;
  const ungrounded = results.filter(({ reading }) => reading?.found === 'ungrounded').length;
  return {
    Reader: name,
    Sources: labelled.length,
    Precision: right / found.length,
    Recall: right / labelled.filter(({ isDecision }) => isDecision).length,
    Ungrounded: ungrounded,
  };
}

async function scorePairs(): Promise<Record<string, string | number>> {
  const pairs = labels<{ older: string; newer: string; verdict: Verdict }>('pairs');
  const statementAt = async (repo: string, sha: string): Promise<Statement> => {
    const { title, text } = await sourceAt(repo, sha);
    return { title, text: `${title}. ${parseCommitMessage(text).body}` };
  };
  const statements = await Promise.all(
    pairs.map(({ repo, older, newer }) => Promise.all([statementAt(repo, older), statementAt(repo, newer)])),
  );
  const { verdicts } = await ask(RELATE, relateInput(statements));
  const count = (said: Verdict, isRight: boolean): number =>
    pairs.filter(
      ({ verdict }, index) =>
        verdicts.find(({ pair }) => pair === index + 1)?.verdict === said && (verdict === said) === isRight,
    ).length;
  const found = (said: Verdict): string =>
    `${count(said, true)} of ${pairs.filter(({ verdict }) => verdict === said).length}`;
  return {
    Pairs: pairs.length,
    'Merges found': found('same'),
    'Wrong merges': count('same', false),
    'Supersessions found': found('replaces'),
    'Wrong supersessions': count('replaces', false),
  };
}

printTable([
  score('Commits, by rules', commits, sources),
  ...(model ? [score('Commits, by the model', commits, await readByModel(sources))] : []),
  score('Messages to agents, by rules', messages, turns),
  ...(model ? [score('Messages to agents, by the model', messages, await readByModel(turns))] : []),
]);
if (model) printTable([await scorePairs()]);
