import { hasMergeOfPull } from '../../adapters/git/refs.ts';
import { byId } from '../../memory/collections.ts';
import { namedKey } from '../../memory/keys.ts';
import type { Verdict } from '../../memory/records.ts';
import { pullName } from '../../memory/sources/names.ts';
import type { ProjectContext } from '../context.ts';

const MOST_FOLLOWUPS = 1000;
const WAITS_FOR_PULL =
  /\b(?:a?wait(?:s|ing)?|blocked|pending|depends)\b[^.;\n]{0,40}?\b(?:PR|pull request) ?#?(\d+)\b/gi;

async function isMerged({ store, repository }: ProjectContext, commit: string, pull: string): Promise<boolean> {
  const sources = await store.sourcesByKey([namedKey(pullName(pull))]);
  return (
    sources.some(({ branches, proposal }) => branches.length === 0 && !proposal) ||
    hasMergeOfPull(repository, commit, pull)
  );
}

/** Ends the follow-ups whose pull requests have all been merged. `verdicts` are newer than the stored ones. */
export async function finishedFollowups(
  context: ProjectContext,
  commit: string,
  verdicts: Verdict[],
): Promise<Verdict[]> {
  const { store } = context;
  const followups = await store.listMemories({
    layer: 'asserted',
    kind: 'followup',
    order: 'importance',
    limit: MOST_FOLLOWUPS,
  });
  const waiting = followups
    .map((memory) => ({ memory, pulls: [...memory.text.matchAll(WAITS_FOR_PULL)].map(([, pull = '']) => pull) }))
    .filter(({ pulls }) => pulls.length > 0);
  const known = byId([...(await store.verdicts(waiting.map(({ memory }) => memory.id))), ...verdicts]);
  const finished: Verdict[] = [];
  for (const { memory, pulls } of waiting) {
    const verdict = known.get(memory.id) ?? { id: memory.id, commit, anchors: memory.anchors };
    if (verdict.ruling?.cause === 'finished') continue;
    if ((await Promise.all(pulls.map((pull) => isMerged(context, commit, pull)))).includes(false)) continue;
    finished.push({
      ...verdict,
      ruling: { status: 'stale', grounds: `pull request ${pulls.join(' and ')} was merged`, cause: 'finished' },
    });
  }
  return finished;
}
