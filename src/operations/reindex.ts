import * as z from 'zod/mini';
import { deduplicate } from '../activities/deduplicate.ts';
import { indexRecords, rebuildIndex } from '../activities/index-records.ts';
import { withLease } from '../activities/lease.ts';
import type { Batch } from '../memory/build.ts';
import type { ProjectStorage } from '../memory/ports.ts';
import { defineOperation } from './operation.ts';

export async function drain(nextBatch: (done: number) => Promise<Batch>): Promise<void> {
  let batch = await nextBatch(0);
  while (batch.done < batch.total) batch = await nextBatch(batch.done);
}

/** Brings memories and the index up to date with the sources, outside a build. */
export function deriveNow(storage: ProjectStorage, onWait: () => void): Promise<void> {
  return withLease(storage.store, 'build', onWait, async () => {
    await drain((done) => deduplicate(storage, done));
    await drain((done) => indexRecords(storage, done));
  });
}

export const reindex = defineOperation({
  name: 'reindex',
  input: z.object({}),

  async run(session): Promise<{ indexed: number }> {
    const brain = await session.open('read');
    const { observer } = session.host;
    const onWait = () => observer.remark('Waiting for a build of this project to finish.');
    await withLease(brain.store, 'reindex', onWait, async () => {
      await rebuildIndex(brain, (done, total) => observer.progress({ step: 'index', done, total }));
      await drain((done) => indexRecords(brain, done));
    });
    return { indexed: await brain.index.size() };
  },
});
