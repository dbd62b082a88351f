import type { Trace, TracedLine } from '../records.ts';
import type { Change } from './change.ts';
import { Copies } from './copies.ts';
import { successorOf } from './succession.ts';
import { isDeclared } from './survival.ts';
import { WHOLE_FILE } from './trace.ts';

/** One line of one trace. */
interface Slot {
  commit: string;
  trace: Trace;
  index: number;
  line: TracedLine;
}

/** Carries traces through one change after another. It alters them in place. */
export class Tracer {
  /** By the commit that each is of. */
  readonly traces = new Map<string, Trace>();
  /** The commits whose traces are new or have been altered. */
  readonly altered = new Set<string>();
  readonly #files = new Map<string, Map<number, Slot[]>>();
  readonly #copies = new Copies();

  add(commit: string, trace: Trace): void {
    this.traces.set(commit, trace);
    for (const [index, line] of trace.lines.entries()) this.#file({ commit, trace, index, line });
  }

  apply(change: Change): void {
    this.#copies.note(change);
    const moves = new Map([...this.#withFiles(change), ...this.#withRemoved(change), ...this.#withAdded(change)]);
    for (const [slot, line] of moves) {
      const slots = this.#slots(slot.line.path, slot.line.hash);
      slots.splice(slots.indexOf(slot), 1);
      if (slots.length === 0) this.#files.get(slot.line.path)?.delete(slot.line.hash);
      if (line.undone?.by === change.name && isDeclared(slot.trace, slot.commit, change)) line.undone.isDeclared = true;
      slot.trace.lines[slot.index] = line;
      this.#file({ ...slot, line });
      this.altered.add(slot.commit);
    }
  }

  #slots(path: string, hash: number): Slot[] {
    return this.#files.get(path)?.get(hash) ?? [];
  }

  #file(slot: Slot): void {
    const { path, hash } = slot.line;
    const byHash = this.#files.get(path) ?? new Map<number, Slot[]>();
    // A list that is pushed to reserves room for many, and most hold one.
    this.#files.set(path, byHash.set(hash, byHash.get(hash)?.concat(slot) ?? [slot]));
  }

  *#withFiles({ name, files }: Change): Generator<[Slot, TracedLine]> {
    for (const { kind, oldPath, path } of files) {
      for (const slots of (oldPath !== path && this.#files.get(oldPath)?.values()) || [])
        for (const slot of slots) yield [slot, { ...slot.line, path }];
      for (const slot of kind === 'changed' ? [] : this.#slots(path, WHOLE_FILE)) {
        const { undone: _, ...line } = slot.line;
        yield [slot, kind === 'added' ? line : { ...line, undone: { by: name, how: 'removed' } }];
      }
    }
  }

  *#withRemoved(change: Change): Generator<[Slot, TracedLine]> {
    for (const old of change.removed.lines) {
      for (const slot of this.#slots(old.file.oldPath, old.hash)) {
        const { undone, ...line } = { ...slot.line, path: old.file.path };
        if (line.isRemoval && undone && change.added.withHash(old.hash).length === 0) yield [slot, line];
        if (line.isRemoval || undone) continue;
        const next = successorOf(line, old, change);
        const copy = next.undone?.how === 'removed' && this.#copies.of(old);
        yield [slot, copy ? { ...line, path: copy } : next];
      }
    }
  }

  *#withAdded({ name, added, removed }: Change): Generator<[Slot, TracedLine]> {
    for (const next of added.lines) {
      for (const slot of this.#slots(next.file.oldPath, next.hash)) {
        const { undone, ...line } = { ...slot.line, path: next.file.path };
        if (!line.isRemoval && undone) yield [slot, line];
        if (line.isRemoval && !undone && removed.withHash(next.hash).length === 0)
          yield [slot, { ...line, undone: { by: name, how: 'restored' } }];
      }
    }
  }
}
