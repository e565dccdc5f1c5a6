import { defineConfig } from 'vitest/config';
import { inlineScripts } from './scripts/inline-scripts.ts';

export default defineConfig({
  plugins: [inlineScripts()],
  test: {
    include: ['{electron,renderer,scripts,shared}/**/*.test.ts'],
    setupFiles: ['e2e/fixtures/vitest-setup.ts'],
    // The cache knows only an inlined script's entry, so it would serve old bundles.
    fsModuleCache: false,
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    env: { CHAPERONE_KEYCHAIN: 'off', CHAPERONE_LOCAL_SERVERS: 'off', HF_ENDPOINT: 'about:blank' },
  },
});
