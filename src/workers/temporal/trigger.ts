import { randomUUID } from 'node:crypto';
import type { Client, WorkflowHandle } from '@temporalio/client';
import type { Store } from '../../memory/ports.ts';
import type { Project } from '../../memory/records.ts';
import { type ProjectLabel, TRIGGER_SIGNAL, type Trigger, WRITER_WORKFLOW } from '../../workflows/temporal/messages.ts';

const WRITER_ID = 'writer-id';

/** It shows the project's name, and is kept so that a renamed project still has one writer. */
export async function writerIdOf(project: Project, store: Store): Promise<string> {
  const stored = await store.state<string>(WRITER_ID);
  if (stored) return stored;
  const name = project.name
    .replace(/[^\w.]+/g, '-')
    .slice(-60)
    .replace(/^-|-$/g, '');
  await store.write({
    guard: { key: WRITER_ID, value: null },
    state: { [WRITER_ID]: `${name || 'project'}-${project.id}` },
  });
  return writerIdOf(project, store);
}

export function labelOf({ id, name }: Project): ProjectLabel {
  return { id, name };
}

export interface Triggered {
  /** The run of the writer that took the trigger. */
  writer: WorkflowHandle;
  triggerId: string;
}

/** Starts the project's writer if it is not running. Temporal keeps the trigger even while no worker is up. */
export async function triggerBuild(
  client: Client,
  taskQueue: string,
  project: Project,
  store: Store,
  request: Omit<Trigger, 'id'>,
): Promise<Triggered> {
  const trigger: Trigger = { id: randomUUID(), ref: request.ref, full: request.full, mode: request.mode };
  const { workflowId, signaledRunId } = await client.workflow.signalWithStart(WRITER_WORKFLOW, {
    workflowId: await writerIdOf(project, store),
    taskQueue,
    args: [labelOf(project)],
    staticSummary: `Builds of ${project.name}, one at a time`,
    signal: TRIGGER_SIGNAL,
    signalArgs: [trigger],
  });
  return { writer: client.workflow.getHandle(workflowId, signaledRunId), triggerId: trigger.id };
}
