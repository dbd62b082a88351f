import { userInfo } from 'node:os';
import type { Repository } from './repository.ts';
import { gitOrNull } from './run.ts';

export async function userName(repository: Repository | null): Promise<string> {
  return (await gitOrNull(repository?.directory ?? '.', ['config', '--get', 'user.name'])) || userInfo().username;
}
