import type { Handlers } from '../../shared/api/call.ts';
import type { Emit } from '../../shared/api/index.ts';
import type { ruleCalls } from '../../shared/api/rules.ts';
import { Problem } from '../../shared/problem.ts';
import { type RuleSet, TABLE_FORMAT } from '../../shared/rules/rule.ts';
import { siteFault } from '../../shared/rules/sites.ts';
import { type LoadedTable, loadTable } from '../../shared/rules/table.ts';
import { backtest } from '../features/rule-studio/backtest.ts';
import { loadTableFile, tableToCsv } from '../features/rule-studio/csv.ts';
import { createHitCounter } from '../features/rule-studio/past-hits.ts';
import { previewImport } from '../features/rule-studio/preview-import.ts';
import { reasonsFor } from '../features/rule-studio/reasons.ts';
import { conversationSources, folderSources, samplesIn } from '../features/rule-studio/samples.ts';
import { foldedCopy } from '../guard/scan/rules/decode.ts';
import { Engine, type Policy } from '../guard/scan/rules/engine.ts';
import { review } from '../guard/scan/rules/review.ts';
import { SHIPPED } from '../guard/scan/rules/shipped.ts';
import type { Services } from '../services/services.ts';

const load = (table: string): LoadedTable => loadTable('The draft', table, () => SHIPPED);

export function ruleHandlers(
  { ruleBook, store, modelFetch }: Services,
  emit: Emit,
  closed: AbortSignal,
): Handlers<typeof ruleCalls> {
  // Drafts have workers of their own, so that a slow one holds up no running task.
  const [trying, reviewing] = [new Engine(), new Engine()];
  closed.addEventListener('abort', () => void Promise.all([trying.close(), reviewing.close()]));
  let running = new AbortController();
  let preparing = new AbortController();
  let tried: { key: string; policy: Policy } | undefined;

  // Rules are tried even while they are switched off.
  const policyOf = (set: RuleSet): Policy => ({ set, settings: { ...ruleBook.state().policy.settings, rules: true } });

  return {
    'rules.saved': () => {
      const { text, policy, problems } = ruleBook.state();
      const [path, versions] = [ruleBook.tablePath, ruleBook.versions()];
      return { text, path, shipped: SHIPPED, settings: policy.settings, problems, versions };
    },
    'rules.save': ({ table, basedOn }) => {
      if (ruleBook.state().text !== basedOn) {
        throw new Problem(
          'The table was changed outside this window: compare under Versions, or save again to replace it.',
        );
      }
      // A table that was stored with such a site still loads, so only new ones are refused.
      const known = new Set(ruleBook.state().policy.set.rules.flatMap(({ sites }) => sites));
      for (const { id, sites } of load(table).set.rules) {
        const fault = siteFault(sites.filter((site) => !known.has(site)));
        if (fault) throw new Problem(`In the rule "${id}", ${fault}.`);
      }
      ruleBook.save(table);
    },
    'rules.settings': (settings) => ruleBook.saveSettings(settings),
    'rules.version': ({ time }) => ruleBook.versionText(time),
    'rules.try': async ({ table, sample: { text, ...where } }) => {
      const key = ruleBook.version() + table;
      if (tried?.key !== key) tried = { key, policy: policyOf(load(table).set) };
      const result = await trying.scan(tried.policy, text, where, await ruleBook.classify(text, where));
      return { result, folded: foldedCopy(text), reasons: reasonsFor(text, result.findings, tried.policy.set) };
    },
    'rules.review': ({ table, ids }) => review(reviewing, load(table).set, ids),
    'rules.samples': ({ conversation }) => samplesIn(store, conversation),
    'rules.hits': createHitCounter(store),
    'rules.backtest': async ({ table, folder, against }) => {
      running.abort();
      running = new AbortController();
      const signal = AbortSignal.any([running.signal, closed]);
      return backtest({
        saved: policyOf(against === undefined ? ruleBook.state().policy.set : load(against).set),
        draft: policyOf(load(table).set),
        sources: [...(await conversationSources(store)), ...(folder ? await folderSources(folder, signal) : [])],
        signal,
        onProgress: (progress) => emit('rules.backtestProgress', progress),
      });
    },
    'rules.cancelBacktest': () => running.abort(),
    'rules.prepareClassifier': async ({ model }) => {
      preparing.abort();
      preparing = new AbortController();
      const signal = AbortSignal.any([preparing.signal, closed]);
      try {
        await ruleBook.classifier.prepare(model, {
          fetch: modelFetch,
          signal,
          onProgress: (progress) => emit('rules.classifierProgress', progress),
        });
      } catch (error) {
        if (!signal.aborted) throw error;
      }
      return !signal.aborted;
    },
    'rules.cancelClassifier': () => preparing.abort(),
    'rules.export': ({ table, format, all }) => {
      const { table: own, set } = load(table);
      const whole = { format: TABLE_FORMAT, ...set } as const;
      if (format === 'csv') return tableToCsv(all ? whole : own, set.terms);
      return all ? `${JSON.stringify(whole, null, 2)}\n` : table;
    },
    'rules.previewImport': ({ table, name, text }) => previewImport(name, text, table),
    'rules.toCsv': ({ table }) => {
      const { table: own, set } = load(table);
      return tableToCsv(own, set.terms);
    },
    'rules.readFile': ({ name, text }) => loadTableFile(name, text, () => SHIPPED).table,
  };
}
