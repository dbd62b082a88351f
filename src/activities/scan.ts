import type { Store } from '../memory/ports.ts';

const PAGE = 2000;

/** Every id in the store, a page at a time. */
export async function* scanIds(store: Store): AsyncGenerator<string[]> {
  for (
    let ids = await store.ids({ limit: PAGE });
    ids.length > 0;
    ids = await store.ids({ after: ids.at(-1), limit: PAGE })
  ) {
    yield ids;
  }
}
