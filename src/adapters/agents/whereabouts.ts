import { existsSync, realpathSync } from 'node:fs';
import { posix } from 'node:path';
import type { PathFilter } from '../../memory/paths/path-filter.ts';
import type { Whereabouts } from '../../memory/sessions/cleaning.ts';

/** One spelling for a path of any platform: forward slashes, and a drive's letter as Git Bash has it. */
function spelled(path: string): string {
  return path.replaceAll('\\', '/').replace(/^([A-Za-z]):(?=\/)/, (_, drive: string) => `/${drive.toLowerCase()}`);
}

/** For a session in `folder`, in a checkout whose top is `top`. Neither need exist on this machine. */
export function whereaboutsOf(top: string, folder: string, verdictOn: PathFilter): Whereabouts {
  const inside = (typed: string): string | null => {
    const absolute = posix.resolve('/', spelled(folder), spelled(typed));
    const fromTop = (path: string): string | null => {
      const relative = posix.relative(posix.resolve('/', spelled(top)), path);
      return relative && relative !== '..' && !relative.startsWith('../') ? relative : null;
    };
    // Git names the top by its real path, and a host may not.
    return fromTop(absolute) ?? (existsSync(absolute) ? fromTop(spelled(realpathSync(absolute))) : null);
  };
  return {
    pathOf(typed) {
      const path = typed.length <= 1000 && !/\p{Cc}/u.test(typed) ? inside(typed) : null;
      return path && !path.startsWith('.git/') && verdictOn(path) === 'read' ? path : null;
    },
    isSecret(word) {
      const path =
        /^[\w.~/\\@-]+$/.test(word) && !word.startsWith('-') && (inside(word) ?? posix.basename(spelled(word)));
      return Boolean(path) && path !== '.' && path !== '..' && verdictOn(path || '') === 'skip';
    },
  };
}
