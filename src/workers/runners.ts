import { readSettingLayers } from '../adapters/home.ts';
import type { Runner } from '../memory/build.ts';
import { effectiveSettings } from '../memory/settings.ts';
import type { Session } from '../operations/session.ts';
import { embeddedRunner } from './embedded.ts';

export async function runnerFor(session: Session): Promise<Runner> {
  const repository = await session.requireRepository();
  const { store, index } = await session.open('write');
  const settings = effectiveSettings(await readSettingLayers(store));
  return embeddedRunner({ store, index, repository, settings, followsDefaultBranch: !repository.bare });
}
