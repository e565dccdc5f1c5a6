import { build, type Plugin } from 'vite';

/**
 * `import code from './entry.ts?page-script'` (or `?worker-script`) gives the entry and all that it imports as one
 * string. Code for a page or a worker then needs no path at run time, in a checkout, a package or an asar archive.
 */
export function inlineScripts(): Plugin {
  return {
    name: 'inline-scripts',
    enforce: 'pre',
    async load(id) {
      const [, entry, kind] = id.match(/^(.+)\?(page|worker)-script$/) ?? [];
      if (!entry) return null;
      const result = await build({
        configFile: false,
        logLevel: 'error',
        ssr: { noExternal: true },
        build: {
          write: false,
          minify: false,
          ...(kind === 'page'
            ? { lib: { entry, formats: ['iife'], name: 'pageScript' } }
            : { ssr: entry, rolldownOptions: { output: { format: 'cjs', codeSplitting: false } } }),
        },
      });
      const [bundle] = [result].flat();
      if (!bundle || !('output' in bundle)) throw new Error(`${entry} gave no bundle.`);
      return `export default ${JSON.stringify(bundle.output[0].code)};`;
    },
  };
}
