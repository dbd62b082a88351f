import { readBlobs } from '../adapters/git/files.ts';
import { commitDate } from '../adapters/git/refs.ts';
import type { Batch, View } from '../memory/build.ts';
import { byId, groupBy, unique } from '../memory/collections.ts';
import { type ParsedDocument, parseDocument } from '../memory/documents/parse-document.ts';
import { messageOf } from '../memory/errors.ts';
import { type Forgotten, forgottenSource } from '../memory/forgetting.ts';
import { namedKey } from '../memory/keys.ts';
import { withoutOwnOutput } from '../memory/pack.ts';
import type { Source } from '../memory/records.ts';
import { redact } from '../memory/redaction/redact.ts';
import { type DocFacts, docSources } from '../memory/sources/doc-sources.ts';
import { sectionOfName, withoutPart } from '../memory/sources/names.ts';
import { revisedSection } from '../memory/sources/withdrawal.ts';
import type { ProjectContext } from './context.ts';
import { type DocsCursor, docsKey } from './cursors.ts';
import { type Failures, recordFailures } from './failures.ts';
import { writeUnlessForgotten } from './guarded.ts';
import { scanIds } from './scan.ts';
import { branchesWith, countNew, leaving, type Revision, sourceChanges } from './source-changes.ts';
import { readerOf } from './view-reader.ts';

const BATCH_SIZE = 250;
const LARGEST_DOC_BYTES = 4 * 1024 * 1024;

const PROBLEMS = {
  missing: 'its content is not in this clone',
  'too-large': 'it is larger than the limit of 4 MB',
  binary: 'it is not UTF-8 text',
};

type FileFacts = Omit<DocFacts, 'document' | 'branches'> & { text: string };

/** The redacted text and history of each doc that can be read. The others are noted in `failed`. */
async function readDocs(
  context: ProjectContext,
  view: View,
  blobs: Map<string, string>,
  later: string[],
  failed: Failures,
): Promise<FileFacts[]> {
  if (blobs.size === 0) return [];
  const { repository } = context;
  const [contents, histories, tipDate] = await Promise.all([
    readBlobs(repository, view.commit, [...blobs.values()], LARGEST_DOC_BYTES),
    readerOf(context, view).histories([...blobs.keys(), ...later]),
    commitDate(repository, view.commit),
  ]);
  const files: FileFacts[] = [];
  for (const [path, blob] of blobs) {
    const content = contents.get(blob) ?? { problem: 'missing' };
    const history = histories.get(path) ?? { added: tipDate, changed: tipDate, author: null };
    if ('problem' in content) failed[`doc:${path}`] = PROBLEMS[content.problem];
    else files.push({ path, ...history, text: content.text });
  }
  const redacted = await redact(files.flatMap((file) => [file.text, file.author ?? '']));
  return files.map((file, index) => ({
    ...file,
    text: redacted[index * 2] ?? '',
    author: redacted[index * 2 + 1] || null,
  }));
}

function sectionsOf(file: FileFacts, forgotten: Forgotten): Source[] {
  const document = parseDocument(file.path, withoutOwnOutput(file.text));
  if (!document) return [];
  const sourcesOf = (part: Partial<ParsedDocument>): Source[] =>
    docSources({ ...file, branches: [], document: { ...document, sections: [], records: [], ...part } });
  const sections = document.sections.map((section) => ({ ...section, text: forgotten.cutSentences(section.text) }));
  const passages = sourcesOf({ sections }).map((source) =>
    forgotten.covers(source) ? forgottenSource(source) : source,
  );
  // A record is forgotten as a whole, under whatever name it has now.
  const records = document.records.map((record) => sourcesOf({ records: [record] }));
  return [
    ...passages,
    ...records.flatMap((parts) => (parts.some((part) => forgotten.covers(part)) ? parts.map(forgottenSource) : parts)),
  ];
}

/** A branch adds sections to the shared view, and never changes one that the default branch has. */
function reviseSections(view: View, stored: Source[], sections: Source[], grounds: string): Revision[] {
  const storedById = byId(stored);
  const kept = byId(sections);
  const revised = sections.map((section): Revision => {
    const previous = storedById.get(section.id);
    if (view.branch !== null && previous?.branches.length === 0) return { stored: previous, next: previous };
    const next = section.presence === 'present' ? revisedSection(section, previous) : section;
    return { stored: previous, next: { ...next, branches: branchesWith(previous, view.branch) } };
  });
  const dropped = stored.filter((source) => !kept.has(source.id));
  return [...revised, ...dropped.map((source) => leaving(source, view.branch, grounds))];
}

async function storedSections(context: ProjectContext, paths: string[]): Promise<(path: string) => Source[]> {
  const sources = await context.store.sourcesByKey(paths.map((path) => namedKey(sectionOfName(path))));
  const named = groupBy(sources, (source) => source.names);
  return (path) => named.get(sectionOfName(path)) ?? [];
}

/** Takes out the docs that the view no longer has. One that is now ignored leaves nothing behind. */
async function removeDocs(context: ProjectContext, view: View, paths: string[]): Promise<void> {
  const { store } = context;
  const verdictOn = await readerOf(context, view).filter();
  await writeUnlessForgotten(store, async () => {
    const sectionsAt = await storedSections(context, paths);
    const revisions = paths.flatMap((path) =>
      sectionsAt(path).map((stored) =>
        verdictOn(path) === 'skip' && view.branch === null
          ? { stored, next: null }
          : leaving(stored, view.branch, `${path} was deleted`),
      ),
    );
    const cursor = { ...(await store.state<DocsCursor>(docsKey(view.branch))) };
    for (const path of paths) delete cursor[path];
    return {
      changes: { ...(await sourceChanges(store, revisions)), state: { [docsKey(view.branch)]: cursor } },
      result: null,
    };
  });
}

/** A doc that was renamed or deleted has left its findings behind, under a path that no cursor lists. */
async function ignoredFormerPaths(context: ProjectContext, view: View): Promise<string[]> {
  const verdictOn = await readerOf(context, view).filter();
  const paths = new Set<string>();
  for await (const ids of scanIds(context.store)) {
    for (const { kind, ref } of await context.store.sources(ids))
      if (kind === 'doc') paths.add(withoutPart(ref).slice('doc:'.length));
  }
  return [...paths].filter((path) => verdictOn(path) === 'skip');
}

/** Reads the next changed docs of a view, from position `done` in its list of docs. */
export async function ingestDocs(context: ProjectContext, view: View, done: number): Promise<Batch> {
  const { store } = context;
  const docs = await readerOf(context, view).docs();
  const cursor = new Map(Object.entries((await store.state<DocsCursor>(docsKey(view.branch))) ?? {}));
  const changed = docs.slice(done).filter(({ path, blob }) => view.reread || cursor.get(path) !== blob);
  const blobs = new Map(changed.slice(0, BATCH_SIZE).map(({ path, blob }) => [path, blob]));
  const later = changed.slice(BATCH_SIZE);

  const failed: Failures = {};
  const files = await readDocs(
    context,
    view,
    blobs,
    later.map(({ path }) => path),
    failed,
  );
  let sources = 0;
  if (files.length > 0) {
    sources = await writeUnlessForgotten(store, async (forgotten) => {
      const sectionsAt = await storedSections(
        context,
        files.map(({ path }) => path),
      );
      const revisions = files.flatMap((file) => {
        const { path } = file;
        try {
          const revised = reviseSections(
            view,
            sectionsAt(path),
            sectionsOf(file, forgotten),
            `${path} no longer says this`,
          );
          cursor.set(path, blobs.get(path) ?? '');
          return revised;
        } catch (error) {
          failed[`doc:${path}`] = messageOf(error);
          return [];
        }
      });
      const state = { [docsKey(view.branch)]: Object.fromEntries(cursor) };
      return {
        changes: { ...(await sourceChanges(store, revisions, view.reread)), state },
        result: countNew(revisions),
      };
    });
  }

  const verdictOn = await readerOf(context, view).filter();
  const tracked = new Set(docs.map(({ path }) => path));
  const removed = later.length > 0 ? [] : [...cursor.keys()].filter((path) => !tracked.has(path));
  const isSwept = later.length === 0 && view.branch === null;
  const leftBehind =
    isSwept && (view.reread || removed.some((path) => verdictOn(path) === 'skip'))
      ? await ignoredFormerPaths(context, view)
      : [];
  if (removed.length + leftBehind.length > 0) await removeDocs(context, view, unique([...removed, ...leftBehind]));
  await recordFailures(
    store,
    [...blobs.keys(), ...removed].map((path) => `doc:${path}`),
    failed,
  );
  const next = later[0] ? docs.indexOf(later[0]) : docs.length;
  return { tally: { docs: files.length, sources, failed: Object.keys(failed).length }, done: next, total: docs.length };
}
