import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';

/** Stands in for `node:crypto` in the hook's bundle. Loading that takes longer than the few short hashes of a hook. */
export function hash(_algorithm: 'sha256', text: string): string {
  return bytesToHex(sha256(Buffer.from(text)));
}
