import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

// Tests must never see the developer's settings, keys or git configuration.
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'brain-test-')));
for (const name of Object.keys(process.env)) {
  if (/^(BRAIN_|ANTHROPIC_|CLAUDE|OPENAI_|CODEX_|GEMINI_|GITHUB_|GH_|GIT_|XDG_)/.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  // npm alone keeps its settings, which say where packages come from.
  npm_config_userconfig: process.env.npm_config_userconfig ?? join(homedir(), '.npmrc'),
  npm_config_cache: process.env.npm_config_cache ?? join(homedir(), '.npm'),
  HOME: scratch,
  USERPROFILE: scratch,
  BRAIN_HOME: join(scratch, 'brain'),
  GIT_CONFIG_NOSYSTEM: '1',
  TEST_SCRATCH: scratch,
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }));
