import { type Breach, breachesOf } from '../../activities/anchoring/breaches.ts';
import { moverOf } from '../../activities/anchoring/judge.ts';
import type { FileDiff } from '../../memory/code/change.ts';
import { parseCondition } from '../../memory/conditions/condition.ts';
import type { CheckFinding } from '../../memory/findings.ts';
import { layerOf } from '../../memory/ports.ts';
import type { Memory, Verdict } from '../../memory/records.ts';
import { isEnded } from '../../memory/standing.ts';
import type { Inspection } from '../reading/inspection.ts';

export type Objection = Breach & { kind: CheckFinding['kind'] };

function isOnAddedLine(files: FileDiff[], { at }: Breach): boolean {
  const hunks = files.find(({ path }) => path === at?.path)?.hunks ?? [];
  return hunks.some(({ line, added }) => at && at.line >= line && at.line < line + added.length);
}

/** What a change does to a memory's conditions, cited values and anchors. What was already wrong is not held against it. */
export async function brokenClaims(
  memory: Memory,
  stored: Map<string, Verdict>,
  sides: { before: Inspection; after: Inspection },
  files: FileDiff[],
): Promise<Objection[]> {
  const [before, after] = [await sides.before.verdictOn(memory, stored), await sides.after.verdictOn(memory, stored)];
  const [was, is] = [before?.ruling, after?.ruling];
  if (!before || !after || !isEnded(is) || (isEnded(was) && was.cause !== 'violated')) return [];
  const fact = is.grounds.replace(/^[^:]*: /, '');
  if (is.cause === 'unneeded') return [{ kind: 'no-longer-needed', fact, at: is.at }];
  if (is.cause !== 'violated') return memory.kind === 'decision' || is.at ? [{ kind: 'undone', fact, at: is.at }] : [];

  const named = layerOf(memory) === 'asserted' ? memory.anchors : [];
  const objections: Objection[] = [];
  for (const rule of (memory.rules ?? []).map(parseCondition)) {
    const old = await breachesOf(sides.before.reader, rule, moverOf({ named, anchors: before.anchors }));
    const now = await breachesOf(sides.after.reader, rule, moverOf({ named, anchors: after.anchors }));
    const fresh =
      old.length === 0
        ? now
        : now.filter((breach) => rule.type === 'absent' && now.length > old.length && isOnAddedLine(files, breach));
    objections.push(...fresh.map((breach): Objection => ({ ...breach, kind: 'violated' })));
  }
  return objections;
}
