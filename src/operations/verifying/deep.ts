import { verifiedCommit } from '../../activities/anchoring/survey.ts';
import type { SymbolReader } from '../../activities/anchoring/symbol-reader.ts';
import { writeUnlessForgotten } from '../../activities/guarded.ts';
import { askFor } from '../../activities/model/calls.ts';
import { CapReached, Meter } from '../../activities/model/spend.ts';
import { listFiles } from '../../adapters/git/files.ts';
import { loadPathFilter } from '../../adapters/git/path-filter.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import { readSettingLayers } from '../../adapters/home.ts';
import { chooseModel } from '../../adapters/models/choose.ts';
import { LONGEST_LINE, weightOf, wordsOf } from '../../memory/code/lines.ts';
import { sortBy, unique } from '../../memory/collections.ts';
import { BrainError } from '../../memory/errors.ts';
import { touchesOnlySupport } from '../../memory/extraction/change-kinds.ts';
import type { Item } from '../../memory/items.ts';
import {
  EXAMINE,
  type Examination,
  type Excerpt,
  examineInput,
  isBorneOut,
} from '../../memory/model/prompts/examine.ts';
import type { PathFilter } from '../../memory/paths/path-filter.ts';
import { layerOf } from '../../memory/ports.ts';
import type { Ruling } from '../../memory/records.ts';
import { redact } from '../../memory/redaction/redact.ts';
import { effectiveSettings } from '../../memory/settings.ts';
import { collapseWhitespace, truncate } from '../../memory/text.ts';
import { requireCommit } from '../reading/code.ts';
import type { Brain } from '../session.ts';

const MOST_FILES = 5;
const LINES_A_FILE = 240;
const AROUND = 12;
const MOST_OUTPUT_TOKENS = 1500;

export type DeepCheck = Examination;

/** The anchored symbols of each file, and then the lines around those that share most words with the memory. */
async function excerptsFor(reader: SymbolReader, verdictOn: PathFilter, item: Item): Promise<Excerpt[]> {
  const words = wordsOf(`${item.title} ${item.codeTerms.join(' ')} ${item.reason ?? ''}`);
  const readable = unique(item.anchors.map(({ path }) => path)).filter((path) => verdictOn(path) === 'read');
  const product = readable.filter((path) => !touchesOnlySupport([path]));
  const paths = (product.length > 0 ? product : readable).slice(0, MOST_FILES);
  const excerpts: Excerpt[] = [];
  for await (const [path, text] of reader.code.texts(paths)) {
    // A secret can span lines, so the whole file is redacted, and its lines are numbered as they then are.
    const [safe = ''] = await redact([text]);
    const lines = safe.split('\n');
    const { symbols = [] } = (await reader.parse(path)) ?? {};
    const anchored = symbols.filter(
      ({ name, from, to }) =>
        to - from < LINES_A_FILE && item.anchors.some((each) => each.path === path && each.symbol === name),
    );
    const likely = sortBy(lines.entries(), ([index, line]) => [
      -weightOf(wordsOf(line).filter((word) => words.includes(word))),
      index,
    ]);
    const shown = new Set<number>();
    const around = (line: number): { from: number; to: number } =>
      symbols.findLast(({ from, to }) => from <= line && line <= to && to - from < LINES_A_FILE / 3) ?? {
        from: line - AROUND,
        to: line + AROUND,
      };
    for (const { from, to } of [...anchored, ...likely.slice(0, 20).map(([index]) => around(index + 1))])
      for (let line = Math.max(1, from); line <= Math.min(to, lines.length) && shown.size < LINES_A_FILE; line++)
        shown.add(line);
    excerpts.push({
      path,
      lines: new Map(
        [...shown].sort((a, b) => a - b).map((line) => [line, truncate(lines[line - 1] ?? '', LONGEST_LINE)]),
      ),
    });
  }
  return excerpts;
}

async function examine(meter: Meter, item: Item, excerpts: Excerpt[]): Promise<DeepCheck> {
  if (excerpts.length === 0)
    return { verdict: 'unclear', reason: 'It is anchored to no file that may be read.', citations: [] };
  const answer = await askFor(meter, EXAMINE, examineInput(item, excerpts), MOST_OUTPUT_TOKENS).catch((error) => {
    throw error instanceof CapReached
      ? new BrainError('failure', `[${item.id}] was not checked: ${error.message}.`)
      : error;
  });
  if (isBorneOut(answer, excerpts)) return { ...answer, reason: truncate(collapseWhitespace(answer.reason), 300) };
  return {
    verdict: 'unclear',
    reason:
      answer.verdict === 'unclear'
        ? truncate(collapseWhitespace(answer.reason), 300)
        : 'The lines that the model cited are not in the code.',
    citations: [],
  };
}

/** A model has a say only where the code's lines had one: never on what a person or an agent stated, or a source ended. */
function rulingOf(item: Item, { verdict, citations }: DeepCheck): Ruling | null {
  const isByLines = item.status === 'current' || item.grounds?.startsWith('the code has changed');
  if (verdict === 'unclear' || layerOf(item) === 'asserted' || !isByLines) return null;
  const where = citations.map(({ path, line }) => `${path}:${line}`).join(', ');
  return verdict === 'holds'
    ? { status: 'current', grounds: `a model found it at ${where}` }
    : { status: 'stale', grounds: `the code has changed: a model found it contradicted at ${where}` };
}

/** Kept until one of its files changes, and only if they are now as on the default branch. */
async function keep({ store }: Brain, reader: SymbolReader, item: Item, judged: Ruling): Promise<void> {
  const verified = await verifiedCommit(store);
  const { paths } = verified ? await reader.code.changesFrom(verified) : { paths: null };
  if (!paths || item.anchors.some(({ path }) => paths.has(path))) return;
  await writeUnlessForgotten(store, async () => ({
    changes: {
      verdicts: (await store.verdicts([item.id]))
        .filter(({ traced }) => !traced)
        .map((verdict) => ({ ...verdict, judged })),
    },
    result: null,
  }));
}

/** Has the model read the code of each item. It gets no tools, and what it cites is checked. */
export async function deepChecked(
  brain: Brain,
  repository: Repository,
  reader: SymbolReader,
  items: Item[],
): Promise<(Item & { deep: DeepCheck })[]> {
  const settings = effectiveSettings(await readSettingLayers(brain.store));
  const model = chooseModel(settings, 'answer');
  if (!model)
    throw new BrainError('usage', '--deep needs a model, and none is chosen. `brain config` shows how to choose one.');
  const meter = new Meter(brain.store, settings, model, 'question');
  const commit = reader.code.commit ?? (await requireCommit(repository, 'HEAD'));
  const verdictOn = await loadPathFilter(repository, commit, await listFiles(repository, commit), settings.ignore);
  const results: (Item & { deep: DeepCheck })[] = [];
  for (const item of items) {
    const deep = await examine(meter, item, await excerptsFor(reader, verdictOn, item));
    const ruling = rulingOf(item, deep);
    if (ruling) await keep(brain, reader, item, ruling);
    results.push({ ...item, ...(ruling && { ...ruling, supersededBy: null }), deep });
  }
  return results;
}
