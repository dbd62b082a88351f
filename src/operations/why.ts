import * as z from 'zod/mini';
import { verifiedCommit } from '../activities/anchoring/survey.ts';
import { findWord } from '../adapters/git/changes.ts';
import { resolveCommit } from '../adapters/git/refs.ts';
import { languageOf } from '../adapters/symbols/languages.ts';
import { likelyCallers } from '../memory/code/callers.ts';
import { shortName, signatureOf } from '../memory/code/symbols.ts';
import { sortBy } from '../memory/collections.ts';
import { placeText } from '../memory/conditions/condition.ts';
import { BrainError } from '../memory/errors.ts';
import { sourceId } from '../memory/ids.ts';
import type { Item } from '../memory/items.ts';
import type { Place } from '../memory/records.ts';
import { shortRef } from '../memory/sources/names.ts';
import { truncate } from '../memory/text.ts';
import { hitText, type Styles } from '../memory/wording.ts';
import { redacted } from './asserting/amend.ts';
import { label, wholeNumber } from './fields.ts';
import { defineOperation } from './operation.ts';
import { anchoredAt } from './reading/anchored.ts';
import { checked } from './reading/checked.ts';
import { readersCode } from './reading/code.ts';
import { type Recalled, recalled } from './recall.ts';
import { resolvePlace } from './resolve-place.ts';
import type { Brain } from './session.ts';
import { linkedRefs } from './show.ts';

const MOST_CHANGES = 4;
const CHAIN = ['issue', 'pr', 'commit'];

export interface Explained extends Recalled, Place {
  hits: (Item & { chain: string[] })[];
  signature: string | null;
  /** As `path:line`. They are found by name, so some may call a namesake. */
  callers: string[];
  changes: { source: string; date: string; title: string }[];
}

async function codeOf(
  { repository, store }: Brain,
  { path, symbol }: Place,
): Promise<Pick<Explained, 'signature' | 'callers'>> {
  if (!repository || !symbol) return { signature: null, callers: [] };
  const name = shortName(symbol);
  const reader = await readersCode(repository, store);
  const [file, uses] = await Promise.all([
    reader.parse(path),
    findWord(repository, reader.code.commit, name, languageOf(path)?.extensions ?? ['none']),
  ]);
  const declared = file?.symbols.find((each) => each.name === symbol);
  if (!file || !declared) return { signature: null, callers: [] };
  const [signature = ''] = await redacted([signatureOf(file.lines, declared)]);
  return {
    signature: truncate(signature, 300),
    callers: likelyCallers(uses, path, declared),
  };
}

/** For a symbol, the commits to its file whose diffs name it, if only as the function that a hunk is in. */
async function changesOf({ store }: Brain, { path, symbol }: Place): Promise<Explained['changes']> {
  const commits = await store.latestCommits(path, symbol && shortName(symbol), MOST_CHANGES);
  return commits.map(({ ref, date, title }) => ({ source: ref, date, title }));
}

/** From the issue through the pull request to the commit. */
async function chainOf(brain: Brain, { sources }: Item): Promise<string[]> {
  const linked = await linkedRefs(brain, await brain.store.sources(sources.map(sourceId)));
  const pulls = await brain.store.sources(linked.filter((ref) => /^pr:\d+$/.test(ref)).map(sourceId));
  const threads = [...linked, ...(pulls.length > 0 ? await linkedRefs(brain, pulls) : [])].filter((ref) =>
    /^(?:pr|issue):\d+$/.test(ref),
  );
  return sortBy(new Set([...sources, ...threads].filter((ref) => !ref.startsWith('doc:'))), (ref) => [
    CHAIN.indexOf(ref.split(':')[0] ?? ''),
  ]);
}

/** A file that has moved since the last build is known by its old name. */
async function memoriesAt(brain: Brain, place: Place, limit: number): Promise<Item[]> {
  const { repository, store } = brain;
  const isKnown = (await store.linksTo('touches', [place.path])).length > 0;
  const verified = isKnown ? null : await verifiedCommit(store);
  const base = repository && verified && (await resolveCommit(repository, verified));
  const { renames } = base ? await (await readersCode(repository, store)).code.changesFrom(base) : { renames: [] };
  const former = [...renames].filter(([, path]) => path === place.path).map(([path]) => ({ ...place, path }));
  return anchoredAt(brain, [place, ...former], limit);
}

export const why = defineOperation({
  name: 'why',
  input: z.object({ at: label, limit: z._default(wholeNumber(1, 200), 8) }),

  async run(session, { at, limit }): Promise<Explained> {
    const brain = await session.open('read');
    const { problem, ...place } = await resolvePlace(brain, session.host.directory, at);
    const [anchored, code, changes] = await Promise.all([
      memoriesAt(brain, place, limit),
      codeOf(brain, place),
      changesOf(brain, place),
    ]);
    // Code that is gone can still be asked about, if something is recorded of it.
    const isRecorded =
      changes.length > 0 ||
      anchored.some(({ anchors }) =>
        anchors.some(({ path, symbol }) => path === place.path && symbol === place.symbol),
      );
    if (problem?.isLikelyTypo && !isRecorded) throw new BrainError('usage', problem.message);
    const hits = await Promise.all(
      (await checked(brain, anchored.slice(0, limit))).map(async (item) => ({
        ...item,
        chain: await chainOf(brain, item),
      })),
    );
    const { answered, note } = await recalled(brain, hits, hits.length > 0);
    return {
      ...place,
      hits,
      answered,
      note: [problem?.message, note].filter(Boolean).join(' ') || null,
      ...code,
      changes,
    };
  },
});

export function explanationText(
  { path, symbol, signature, callers, changes, hits }: Explained,
  styles: Styles,
): string {
  const chainLine = (chain: string[]): string[] =>
    chain.length > 1 ? [styles.faint(`  ${chain.slice(0, 6).map(shortRef).join(' > ')}`)] : [];
  return [
    styles.title(placeText({ path, symbol })),
    ...(signature ? [`  ${signature}`] : []),
    ...hits.flatMap((hit) => [hitText(hit, styles), ...chainLine(hit.chain)]),
    ...(callers.length > 0 ? [`${styles.faint('Likely callers:')} ${callers.join(', ')}`] : []),
    ...(changes.length > 0 ? [styles.faint('Recent changes:')] : []),
    ...changes.map(
      ({ source, date, title }) =>
        `  ${date.slice(0, 10)} ${truncate(title, 100)} ${styles.faint(`(${shortRef(source)})`)}`,
    ),
  ].join('\n');
}
