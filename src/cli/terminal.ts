import picocolors from 'picocolors';
import type { BatchedStep, BuildObserver, Progress } from '../memory/build.ts';
import { PLAIN, type Styles } from '../memory/wording.ts';

const STEP_LABELS: Record<BatchedStep, string> = {
  commits: 'Reading commits',
  docs: 'Reading docs',
  deduplicate: 'Finding decisions',
  index: 'Indexing',
};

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
  const progress = ({ step, done, total }: Progress): void => {
    if (total === 0) return;
    const line = `${STEP_LABELS[step]}: ${done.toLocaleString('en')} of ${total.toLocaleString('en')}`;
    if (process.stderr.isTTY) {
      clearProgress();
      process.stderr.write(line);
      showsProgress = true;
    } else if (Date.now() - lastLogged >= LOG_INTERVAL_MS) {
      remark(line);
      lastLogged = Date.now();
    }
  };
  return { progress, remark };
}
