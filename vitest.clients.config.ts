import { defineConfig } from 'vitest/config';
import embedded from './vitest.config.ts';

export default defineConfig({ test: { ...embedded.test, include: ['test/clients/**/*.test.ts'], exclude: [] } });
