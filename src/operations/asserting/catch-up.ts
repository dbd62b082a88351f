import { indexQueued } from '../../activities/index-records.ts';
import { currentLease } from '../../activities/lease.ts';
import { messageOf } from '../../memory/errors.ts';
import type { Brain, Session } from '../session.ts';

const INDEXED_AT_ONCE = 50;

/** The write is already safe, and recall reads the queue too. So a failure here is a remark, not an error. */
export async function catchUpIndex(session: Session, brain: Brain): Promise<void> {
  try {
    // A rebuild would drop what is added to the old index meanwhile. It empties the queue when it ends.
    if ((await currentLease(brain.store))?.purpose !== 'reindex') await indexQueued(brain, INDEXED_AT_ONCE);
  } catch (error) {
    session.host.observer.remark(`Stored, but still queued for the search index: ${messageOf(error)}`);
  }
}
