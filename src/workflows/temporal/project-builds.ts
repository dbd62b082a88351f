import {
  CancellationScope,
  continueAsNew,
  defineQuery,
  defineSignal,
  executeChild,
  setCurrentDetails,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import { BUILD_MODES } from '../../memory/build.ts';
import { buildProject } from './build-project.ts';
import { BUILD_OF_QUERY, type Order, type ProjectLabel, TRIGGER_SIGNAL, type Trigger } from './messages.ts';

const triggerSignal = defineSignal<[Trigger]>(TRIGGER_SIGNAL);
const buildOfQuery = defineQuery<string | null, [string]>(BUILD_OF_QUERY);

function withTrigger(order: Order, { ref, full, mode }: Trigger): Order {
  return {
    workflowId: order.workflowId,
    refs: order.refs.includes(ref) ? order.refs : [...order.refs, ref],
    full: order.full || full,
    mode: BUILD_MODES.findLast((each) => each === mode || each === order.mode) ?? mode,
  };
}

function summaryOf(project: ProjectLabel, { refs, full, mode }: Order): string {
  const kind = {
    build: full ? 'Full build' : 'Build',
    nightly: 'Nightly build',
    ingest: 'Ingestion',
    sessions: 'Consolidation',
  }[mode];
  return `${kind} of ${project.name} at ${refs.map((ref) => ref ?? 'its default branch').join(', ')}`.slice(0, 200);
}

/** A project's one writer. It runs a build at a time, and all triggers that come meanwhile make one more. */
export async function projectBuilds(project: ProjectLabel, carried: Order | null = null): Promise<void> {
  let waiting = carried;
  let ordered = 0;
  const buildIds = new Map<string, string>();

  setHandler(buildOfQuery, (trigger) => buildIds.get(trigger) ?? null);
  setHandler(triggerSignal, (trigger) => {
    const time = new Date().toISOString().replace(/[-:]/g, '').slice(0, -1);
    const workflowId = waiting?.workflowId ?? `${workflowInfo().workflowId}/${time}-${++ordered}`;
    waiting = withTrigger(waiting ?? { workflowId, refs: [], full: false, mode: trigger.mode }, trigger);
    buildIds.set(trigger.id, workflowId);
  });

  while (waiting) {
    if (workflowInfo().continueAsNewSuggested) await continueAsNew<typeof projectBuilds>(project, waiting);
    const order = waiting;
    waiting = null;
    const staticSummary = summaryOf(project, order);
    setCurrentDetails(`Running: ${staticSummary}`);
    // A build that fails or is cancelled reports that itself, and the one that waits goes on.
    await executeChild(buildProject, { workflowId: order.workflowId, staticSummary, args: [project, order] }).catch(
      (error) => {
        if (CancellationScope.current().consideredCancelled) throw error;
      },
    );
  }
  setCurrentDetails('');
}
