import picocolors from 'picocolors';
import { type BuildObserver, type Progress, progressText } from '../memory/build.ts';
import { PLAIN, type Styles } from '../memory/wording.ts';

/** In a log, a progress line is written only this often. */
const LOG_INTERVAL_MS = 5000;

let showsProgress = false;

export function clearProgress(): void {
  if (showsProgress) process.stderr.write('\r\x1b[K');
  showsProgress = false;
}

export function remark(text: string): void {
  clearProgress();
  process.stderr.write(`${text}\n`);
}

export function outputStyles(): Styles {
  if (!process.stdout.isTTY || !process.stdout.hasColors()) return PLAIN;
  const { cyan, bold, yellow, dim } = picocolors.createColors(true);
  return { id: cyan, title: bold, warning: yellow, faint: dim };
}

export function terminalObserver(): BuildObserver {
  let lastLogged = Date.now();
  let lastLine = '';
  let lastNote: string | undefined;
  const progress = (position: Progress): void => {
    if (position.note && position.note !== lastNote) remark(position.note);
    lastNote = position.note;
    const line = progressText(position);
    if (position.total === 0 || line === lastLine) return;
    if (process.stderr.isTTY) {
      clearProgress();
      process.stderr.write(line);
      showsProgress = true;
    } else if (position.pauseMs || Date.now() - lastLogged >= LOG_INTERVAL_MS) {
      remark(line);
      [lastLogged, lastLine] = [Date.now(), line];
    }
  };
  return { progress, remark };
}
