import type { Storage } from '../memory/ports.ts';
import { brainHome } from './home.ts';
import { openSqliteStorage } from './sqlite/storage.ts';

export async function openStorage(): Promise<Storage> {
  return openSqliteStorage(brainHome());
}
