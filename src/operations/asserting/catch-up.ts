import { indexQueued } from '../../activities/index-records.ts';
import { currentLease } from '../../activities/lease.ts';
import { messageOf } from '../../memory/errors.ts';
import type { Brain, Session } from '../session.ts';

const INDEXED_AT_ONCE = 50;
/** A write does not wait for an index that works in the background, except now and then to clear the queue. */
const PATIENCE_MS = 3000;

/** The write is already safe, and recall reads the queue too. So a failure here is a remark, not an error. */
export async function catchUpIndex(session: Session, brain: Brain): Promise<void> {
  try {
    // A rebuild would drop what is added to the old index meanwhile. It empties the queue when it ends.
    const [lease, waiting] = await Promise.all([
      currentLease(brain.store),
      brain.store.queued('index', INDEXED_AT_ONCE),
    ]);
    if (lease?.purpose === 'reindex') return;
    const isFillingUp = waiting.length >= INDEXED_AT_ONCE / 2 && waiting.length < INDEXED_AT_ONCE;
    await indexQueued(brain, INDEXED_AT_ONCE, isFillingUp ? PATIENCE_MS : 0);
  } catch (error) {
    session.host.observer.remark(`Stored, but still queued for the search index: ${messageOf(error)}`);
  }
}
