import { isTeamDeployment } from '../adapters/deployment.ts';
import type { Runner } from '../memory/build.ts';
import type { Session } from '../operations/session.ts';
import { withTemporalPackages } from './temporal/connection.ts';

export async function runnerFor(session: Session): Promise<Runner> {
  if (!isTeamDeployment()) return (await import('./embedded.ts')).embeddedRunner(session);
  return (await withTemporalPackages(() => import('./temporal/runner.ts'))).temporalRunner(session);
}
