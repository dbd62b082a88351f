import picomatch from 'picomatch/posix.js';

export function isGlob(path: string): boolean {
  return /[*?{]/.test(path);
}

export function isBelow(path: string, folder: string): boolean {
  return folder === '.' || (path[folder.length] === '/' && path.startsWith(folder));
}

/** A file, a folder or a glob, as a test of paths. A glob with no slash fits a file name at any depth. */
export function coveredBy(pattern: string): (path: string) => boolean {
  if (isGlob(pattern)) {
    const fits = picomatch(pattern, { dot: true, basename: !pattern.includes('/') });
    // Given a second argument, as by `filter`, it would answer with an object.
    return (path) => fits(path);
  }
  return (path) => path === pattern || isBelow(path, pattern);
}
