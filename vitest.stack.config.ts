import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/{contract,behaviour,stack}/**/*.test.ts'],
    globalSetup: ['test/stack/support/global-setup.ts'],
    setupFiles: ['test/support/isolate.ts', 'test/stack/support/use-stack.ts'],
    sequence: { setupFiles: 'list' },
    // Some tests stop the servers that all of them share.
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
