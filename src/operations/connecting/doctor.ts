import { tmpdir } from 'node:os';
import * as z from 'zod/mini';
import { isTeamDeployment } from '../../adapters/deployment.ts';
import { git } from '../../adapters/git/run.ts';
import { brainHome, readSettingLayers } from '../../adapters/home.ts';
import type { HostName } from '../../memory/sessions/hosts.ts';
import { effectiveSettings } from '../../memory/settings.ts';
import { defineOperation } from '../operation.ts';
import type { Session } from '../session.ts';
import { type Checkup, checkup, type Outcome, ok, problem, skipped } from './checkup.ts';
import { hostsInput, namedOrDetected, TEAM_REFUSAL } from './connect.ts';
import { hostCheckups } from './host-checkups.ts';

export interface Diagnosis {
  healthy: boolean;
  checks: Checkup[];
}

async function examineStore(session: Session): Promise<Outcome> {
  const { deployment } = await session.storage();
  return ok(deployment === 'team' ? 'Team deployment' : brainHome());
}

async function examineMemory(session: Session): Promise<Outcome> {
  if (session.host.project === null && !(await session.repository())) return skipped('Not in a git repository');
  const { exists, project, store } = await session.open('read');
  // Opening alone would not notice a damaged file.
  await store.counts();
  if (!effectiveSettings(await readSettingLayers(store)).hooks)
    return problem('Hooks are switched off here. Run `brain config set hooks on`.');
  return exists
    ? ok(project.name)
    : problem('This project has no memory, so hooks do nothing here. Run `brain build`.');
}

async function agentCheckups(named: HostName[]): Promise<Checkup[]> {
  if (isTeamDeployment()) return [{ host: null, name: 'agents', ...skipped(TEAM_REFUSAL) }];
  const hosts = namedOrDetected(named);
  if (hosts.length === 0) return [{ host: null, name: 'agents', ...skipped('No coding agent was found') }];
  return (await Promise.all(hosts.map(hostCheckups))).flat();
}

export const doctor = defineOperation({
  name: 'doctor',
  input: z.object({ hosts: hostsInput }),

  async run(session, { hosts }): Promise<Diagnosis> {
    const checks = [
      await checkup(null, 'git', async () => ok(await git(tmpdir(), ['--version']))),
      await checkup(null, 'store', () => examineStore(session)),
      await checkup(null, 'memory', () => examineMemory(session)),
      ...(await agentCheckups(hosts)),
    ];
    return { healthy: checks.every(({ status }) => status !== 'problem'), checks };
  },
});
