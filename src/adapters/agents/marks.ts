import { join } from 'node:path';
import type { HostName } from '../../memory/sessions/hosts.ts';
import { brainHome } from '../home.ts';

/** A hook must not complain to its host, so it leaves these files for `brain doctor`. */
export function markFile(host: HostName, outcome: 'fired' | 'failed'): string {
  return join(brainHome(), 'hooks', `${host}.${outcome}`);
}
