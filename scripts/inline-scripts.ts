import { createRequire } from 'node:module';
import { compileFunction } from 'node:vm';
import { build, type Plugin } from 'vite';

const LICENCES = 'licences.md';

/** Runs a CommonJS bundle, and gives its export `computed` as JSON, in which 1e999 reads as Infinity. */
function computedBy(code: string, entry: string): string {
  const exports: { computed?: unknown } = {};
  compileFunction(code, ['exports', 'require'])(exports, createRequire(entry));
  const json = JSON.stringify(exports.computed, (_key, value) => (value === Infinity ? '\0Infinity' : value));
  return json.replaceAll('"\\u0000Infinity"', '1e999');
}

/**
 * `import code from './entry.ts?page-script'` (or `?worker-script`) gives the entry and all that it imports as one
 * string. Code for a page or a worker then needs no path at run time, in a checkout, a package or an asar archive.
 * With `?computed`, the entry runs during the build and only its result is kept.
 */
export function inlineScripts(): Plugin {
  return {
    name: 'inline-scripts',
    enforce: 'pre',
    async load(id) {
      const [, entry, kind] = id.match(/^(.+)\?(page-script|worker-script|computed)$/) ?? [];
      if (!entry) return null;
      const result = await build({
        configFile: false,
        logLevel: 'error',
        ssr: { noExternal: true },
        build: {
          write: false,
          minify: false,
          license: kind === 'worker-script' && { fileName: LICENCES },
          ...(kind === 'page-script'
            ? { lib: { entry, formats: ['iife'], name: 'pageScript' } }
            : { ssr: entry, rolldownOptions: { output: { format: 'cjs', codeSplitting: false } } }),
        },
      });
      const [bundle] = [result].flat();
      if (!bundle || !('output' in bundle)) throw new Error(`${entry} gave no bundle.`);
      const { code } = bundle.output[0];
      if (kind === 'computed') return `export default JSON.parse(${JSON.stringify(computedBy(code, entry))});`;
      // The outer build sees only a string, so the licences of a worker's packages travel inside it.
      const licences = bundle.output.flatMap((file) =>
        file.type === 'asset' && file.fileName === LICENCES ? String(file.source).replace(/^/gm, '// ') : [],
      );
      return `export default ${JSON.stringify([code, ...licences].join('\n'))};`;
    },
  };
}
