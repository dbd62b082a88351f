import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

// Tests must never see the developer's settings, keys or git configuration.
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'brain-test-')));
for (const name of Object.keys(process.env)) {
  if (/^(BRAIN_|ANTHROPIC_|CLAUDE|OPENAI_|CODEX_|GEMINI_|GITHUB_|GH_|GIT_|XDG_)/.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  HOME: scratch,
  USERPROFILE: scratch,
  BRAIN_HOME: join(scratch, 'brain'),
  GIT_CONFIG_NOSYSTEM: '1',
  TEST_SCRATCH: scratch,
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }));
