import { join } from 'node:path';
import * as z from 'zod/mini';
import { brainHome } from '../../home.ts';
import { readSettings } from './switches.ts';

const schema = z.object({
  /** Each file's `Draft.found`. */
  files: z.record(z.string(), z.record(z.string(), z.string())),
  /** The folders that `connect` created. */
  folders: z.array(z.string()),
});

/** What `disconnect` needs to restore the original bytes. It holds no copy of the settings, which may have secrets. */
export type Receipt = z.output<typeof schema>;

export function receiptFile(): string {
  return join(brainHome(), 'connections.json');
}

export function readReceipt(): Receipt {
  return schema.safeParse(readSettings(receiptFile())).data ?? { files: {}, folders: [] };
}
