import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Store } from '../memory/ports.ts';

const LEASE = 'lease';
const LIFETIME_MS = 60_000;
const RENEWAL_MS = 10_000;
const POLL_MS = 200;

/** The right to write a project's extracted layer. */
export interface Lease {
  purpose: 'build' | 'reindex';
  token: string;
  host: string;
  pid: number;
  renewed: number;
}

/** The leases that this process is working under. One that it failed to release is not among them. */
const held = new Set<string>();

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function isLive(lease: Lease | null): lease is Lease {
  // Absolute, so that a clock that was set back cannot keep a dead holder's lease alive.
  if (!lease || Math.abs(Date.now() - lease.renewed) > LIFETIME_MS) return false;
  if (lease.host !== hostname()) return true;
  return lease.pid === process.pid ? held.has(lease.token) : isRunning(lease.pid);
}

export async function currentLease(store: Store): Promise<Lease | null> {
  const lease = await store.state<Lease>(LEASE);
  return isLive(lease) ? lease : null;
}

function swap(store: Store, from: Lease | null, to: Lease | null): Promise<boolean> {
  return store.write({ guard: { key: LEASE, value: from }, state: { [LEASE]: to } });
}

/** Does the work if the lease is free, and otherwise gives null. */
async function ifLeaseIsFree<Result>(
  store: Store,
  purpose: Lease['purpose'],
  work: () => Promise<Result>,
): Promise<{ result: Result } | null> {
  const stored = await store.state<Lease>(LEASE);
  const lease: Lease = { purpose, token: randomUUID(), host: hostname(), pid: process.pid, renewed: Date.now() };
  if (isLive(stored)) return null;
  held.add(lease.token);
  try {
    return (await swap(store, stored, lease)) ? { result: await holding(store, lease, work) } : null;
  } finally {
    held.delete(lease.token);
  }
}

async function holding<Result>(store: Store, lease: Lease, work: () => Promise<Result>): Promise<Result> {
  // A renewal or release that fails only lets the lease run out, and must not hide the outcome of the work.
  let updates = Promise.resolve();
  const update = (next: () => Lease | null): Promise<void> => {
    updates = updates
      .then(async () => {
        const stored = await store.state<Lease>(LEASE);
        if (stored?.token === lease.token) await swap(store, stored, next());
      })
      .catch(() => undefined);
    return updates;
  };
  const timer = setInterval(() => update(() => ({ ...lease, renewed: Date.now() })), RENEWAL_MS).unref();
  try {
    return await work();
  } finally {
    clearInterval(timer);
    await update(() => null);
  }
}

export async function withLease<Result>(
  store: Store,
  purpose: Lease['purpose'],
  onWait: () => void,
  work: () => Promise<Result>,
): Promise<Result> {
  for (let attempt = 0; ; attempt++) {
    const outcome = await ifLeaseIsFree(store, purpose, work);
    if (outcome) return outcome.result;
    if (attempt === 0) onWait();
    await sleep(POLL_MS);
  }
}
