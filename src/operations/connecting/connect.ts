import * as z from 'zod/mini';
import { detectHosts, isConnected, settingsOf } from '../../adapters/agents/settings/detect.ts';
import { realPath } from '../../adapters/agents/settings/editing/files.ts';
import type { Part } from '../../adapters/agents/settings/host.ts';
import { currentLaunch } from '../../adapters/agents/settings/launch.ts';
import { applyPlan, type FileChange, planAdding, planRemoving } from '../../adapters/agents/settings/plan.ts';
import { isTeamDeployment } from '../../adapters/deployment.ts';
import { unique } from '../../memory/collections.ts';
import { BrainError } from '../../memory/errors.ts';
import { HOSTS, type HostName } from '../../memory/sessions/hosts.ts';
import { defineOperation } from '../operation.ts';

export interface ConnectionChange {
  hosts: HostName[];
  changes: FileChange[];
  /** False for a dry run, and when there was nothing to change. */
  written: boolean;
  nextSteps: string[];
}

export const hostsInput = z._default(z.array(z.enum(HOSTS)), []);
const input = z.object({ hosts: hostsInput, dryRun: z._default(z.boolean(), false) });

export const TEAM_REFUSAL =
  'The environment selects the team deployment, but hooks use the embedded store, so agents would not see the ' +
  "team's memory. Unset the team variables to connect them to the embedded one.";

export function namedOrDetected(hosts: HostName[]): HostName[] {
  return hosts.length > 0 ? unique(hosts) : detectHosts();
}

const partsOf = (hosts: HostName[]): Part[] => hosts.flatMap((host) => settingsOf(host).parts);

export const connect = defineOperation({
  name: 'connect',
  input,

  async run(_session, { hosts: named, dryRun }): Promise<ConnectionChange> {
    if (isTeamDeployment()) throw new BrainError('usage', TEAM_REFUSAL);
    const hosts = namedOrDetected(named);
    const plan = planAdding(partsOf(hosts), currentLaunch());
    if (!dryRun) applyPlan(plan);
    const written = !dryRun && plan.changes.length > 0;
    const nextSteps = written ? hosts.flatMap((host) => settingsOf(host).nextStep ?? []) : [];
    return { hosts, changes: plan.changes, written, nextSteps };
  },
});

export const disconnect = defineOperation({
  name: 'disconnect',
  input,

  async run(_session, { hosts: named, dryRun }): Promise<ConnectionChange> {
    const hosts = namedOrDetected(named);
    const staying = HOSTS.filter((host) => !hosts.includes(host) && isConnected(host));
    const shared = partsOf(staying).flatMap(({ name, file }) => (name === 'skill' ? realPath(file) : []));
    const plan = planRemoving(partsOf(hosts).filter(({ file }) => !shared.includes(realPath(file))));
    if (!dryRun) applyPlan(plan);
    return { hosts, changes: plan.changes, written: !dryRun && plan.changes.length > 0, nextSteps: [] };
  },
});
