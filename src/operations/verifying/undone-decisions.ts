import { findCopies } from '../../activities/anchoring/replay.ts';
import type { Change } from '../../memory/code/change.ts';
import type { Code, DiffFilter } from '../../memory/code/port.ts';
import { deedOf, isUndoneBetween, mainUndoing } from '../../memory/code/survival.ts';
import { Tracer } from '../../memory/code/tracer.ts';
import type { Trace } from '../../memory/records.ts';
import type { Objection } from './broken-claims.ts';

/** The commits whose change this one undoes, judged from its diff alone. */
export async function undoneCommits(
  traces: Map<string, Trace>,
  change: Change,
  code: Code,
  filter: DiffFilter,
): Promise<Map<string, Objection>> {
  const tracer = new Tracer();
  for (const [sha, trace] of traces) tracer.add(sha, structuredClone(trace));
  tracer.apply(change);
  const undone = (): [string, Trace][] =>
    [...tracer.traces].filter(([sha, after]) => isUndoneBetween(traces.get(sha) ?? after, after));
  await findCopies(
    code,
    undone().map(([, trace]) => trace),
    filter,
  );
  const objections = new Map<string, Objection>();
  for (const [sha, trace] of undone()) {
    const [line] = mainUndoing(trace);
    const [shown] = line ? (line.isRemoval ? change.added : change.removed).withHash(line.hash) : [];
    const at = shown && { path: shown.file.path, line: Math.max(1, shown.hunk.line) };
    objections.set(sha, { kind: 'undone', fact: `the diff ${line ? deedOf(line) : 'rewrote its code'}`, at });
  }
  return objections;
}
