import type { IndexSwap } from 'meilisearch';
import type { SearchIndex } from '../../memory/ports.ts';
import { findCandidates } from './candidates.ts';
import { documentOf, INDEX_SETTINGS } from './documents.ts';
import { isMissingIndex, type SearchServer } from './server.ts';

async function unlessMissing<Result>(answer: Promise<Result>, otherwise: Result): Promise<Result> {
  try {
    return await answer;
  } catch (error) {
    if (isMissingIndex(error)) return otherwise;
    throw error;
  }
}

/** Each project has an index of its own. A rebuild fills a second one and swaps the two. */
export function meilisearchIndex(server: SearchServer, project: string): SearchIndex {
  const { client } = server;
  const [live, next] = [`brain-${project}`, `brain-${project}-next`];

  /** Asked each time, since a write to an index that was wiped would make a new one with the wrong settings. */
  const ensure = async (uid: string): Promise<void> => {
    const searched = await unlessMissing(client.index(uid).getSearchableAttributes(), null);
    if (searched?.join() !== INDEX_SETTINGS.searchableAttributes?.join())
      await server.finish(client.index(uid).updateSettings(INDEX_SETTINGS));
  };
  const drop = (uid: string): Promise<boolean> =>
    server.finish(client.deleteIndex(uid), { harmless: 'index_not_found' });

  return {
    update: (entries, removedIds, patienceMs) =>
      server.attempt(async () => {
        await ensure(live);
        const index = client.index(live);
        const tasks = [
          ...(removedIds.length > 0 ? [() => index.deleteDocuments(removedIds)] : []),
          ...(entries.length > 0 ? [() => index.addDocuments(entries.map(documentOf), { primaryKey: 'id' })] : []),
        ];
        return (await Promise.all(tasks.map((send) => server.finish(send(), { patienceMs })))).every(Boolean);
      }),

    rebuild: (batches) =>
      server.attempt(async () => {
        await drop(next);
        await Promise.all([ensure(live), ensure(next)]);
        // The server indexes the batches that have piled up in one pass, which is much faster than one by one.
        const tasks = [];
        for await (const entries of batches) {
          tasks.push(await client.index(next).addDocuments(entries.map(documentOf), { primaryKey: 'id' }));
        }
        for (const task of tasks) await server.finish(task);
        // The client's type asks for `rename`, which 1.5 refuses.
        await server.finish(client.swapIndexes([{ indexes: [live, next] } as IndexSwap]));
        await drop(next);
      }),

    candidates: (terms, limit) =>
      server.attempt(() =>
        unlessMissing(findCandidates(client, live, terms, limit), { entries: [], frequencies: new Map(), total: 0 }),
      ),

    size: () =>
      server.attempt(async () => (await unlessMissing(client.index(live).getStats(), null))?.numberOfDocuments ?? 0),
  };
}
