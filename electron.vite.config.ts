import react from '@vitejs/plugin-react';
import { defineConfig, type UserConfig } from 'electron-vite';
import { inlineScripts } from './scripts/inline-scripts.ts';

const entries = {
  desktop: 'electron/desktop/main.ts',
  cli: 'electron/cli/main.ts',
  guard: 'electron/guard/index.ts',
};

/** Dependencies for the sake of the library's types. Their code is bundled like the rest, as one file loads faster. */
const FOR_TYPES = ['@ai-sdk/provider', '@eslint-community/regexpp', 'jsonc-parser', 'zod'];
const license = { fileName: 'licences.md' };

const main: UserConfig = {
  preload: {
    // A sandboxed preload must be one CommonJS file.
    build: { lib: { entry: 'electron/desktop/preload.ts', formats: ['cjs'] }, externalizeDeps: false },
  },
  main: {
    plugins: [inlineScripts()],
    build: {
      lib: { entry: entries },
      externalizeDeps: { exclude: FOR_TYPES },
      license,
      // One flat folder, so that any chunk finds the renderer at the same relative path.
      rolldownOptions: { output: { chunkFileNames: '[name]-[hash].js' } },
    },
  },
};

const renderer: UserConfig = {
  renderer: {
    root: 'renderer',
    plugins: [react()],
    build: { minify: true, license, rolldownOptions: { input: 'renderer/index.html' } },
  },
};

// The command line needs no renderer, which is the slow part to build.
const part = process.env.BUILD_PART;
export default defineConfig({
  ...(part !== 'renderer' && main),
  ...(part !== 'main' && renderer),
});
