import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/stack/**/*.test.ts'],
    globalSetup: ['test/stack/support/global-setup.ts'],
    setupFiles: ['test/support/isolate.ts'],
    // The files share one stack, and some of them restart its servers.
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
