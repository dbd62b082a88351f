import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { BrainError } from '../memory/errors.ts';
import type { Anchor } from '../memory/records.ts';
import type { Brain } from './session.ts';

/** Reads `PATH[::SYMBOL]` as typed: absolute, or from the current folder, or from the top of the repository. */
export function parseAnchor({ repository }: Brain, directory: string, typed: string): Anchor {
  const [given = '', ...symbol] = typed.split('::');
  const path = given.replaceAll('\\', '/').replace(/:\d+$/, '');
  const here = realpathSync(directory);
  const top = repository?.directory ?? here;
  const fixedPart = path.replace(/[*?{].*/, '');
  const isFromTop = !existsSync(resolve(here, fixedPart)) && existsSync(resolve(top, fixedPart));
  const absolute = resolve(isFromTop ? top : here, path);
  // git names the top by its real path, so an absolute path through a symbolic link needs the same treatment.
  const inside = relative(top, isAbsolute(path) && existsSync(absolute) ? realpathSync(absolute) : absolute);
  if (!path || inside.split(sep)[0] === '..' || isAbsolute(inside)) {
    throw new BrainError('usage', `"${typed}" is not a path in ${top}. Give a folder, glob, file or file::Symbol.`);
  }
  return { path: inside.replaceAll(sep, '/') || '.', symbol: symbol.join('::') || null, fingerprint: null };
}
