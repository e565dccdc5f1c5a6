import { messageOf, Problem } from '../../shared/problem.ts';
import { counted } from '../../shared/rules/counted.ts';
import { findBrowser } from '../browser/find-browser.ts';
import { launch } from '../browser/launch.ts';
import { Secrets } from '../guard/secrets.ts';
import { checkConnection } from '../models/check-connection.ts';
import { findModels } from '../models/local/find-models.ts';
import { sandboxFault } from '../sandbox/launch.ts';
import { HomeParts } from '../workbench/home-parts.ts';
import { firstStep } from './choose-model.ts';
import type { ModelFlags } from './flags.ts';
import { modelOf } from './read-flags.ts';

export interface Check {
  name: string;
  ok: boolean;
  message: string;
}

const checksOf = (parts: HomeParts, flags: ModelFlags): Record<string, () => string | Promise<string>> => ({
  data: () => `${parts.home} holds ${counted(parts.store.list().length, 'conversation')}.`,
  settings: () => {
    const { models, sites } = parts.settings();
    return `${counted(models.length, 'model')} and ${counted(sites.length, 'site')} are set up.`;
  },
  vault: () => {
    const place = parts.vault.keyPlace() === 'keychain' ? 'the system keychain' : 'a file that only you can read';
    return `It holds ${counted(parts.storedSecrets().length, 'secret')}, and keeps its key in ${place}.`;
  },
  rules: () => {
    const [problem] = parts.ruleBook.state().problems;
    if (problem) throw new Problem(problem);
    return `Version ${parts.ruleBook.version()} is in force.`;
  },
  browser: async () => {
    const path = findBrowser();
    const browser = await launch(path, await parts.refusingProxy.url());
    const version = browser.version();
    await browser.close();
    return `${path} starts, and is version ${version}.`;
  },
  // Browsing needs none, so its absence is told and is no failure.
  sandbox: async () => (await sandboxFault()) ?? 'It works: a trial program ran in it.',
  model: async () => {
    if (!flags.baseUrl && !flags.provider && parts.settings().models.length === 0) {
      return `None is set up yet. ${firstStep(await findModels())} Or connect one in the app.`;
    }
    const secrets = new Secrets(parts.allSecrets());
    const { ok, message } = await checkConnection(modelOf(flags, parts), (text) => secrets.hide(text));
    if (!ok) throw new Problem(message);
    return message;
  },
});

export async function checkMachine(flags: ModelFlags): Promise<Check[]> {
  let parts: HomeParts;
  try {
    parts = new HomeParts('command');
  } catch (error) {
    return [{ name: 'data', ok: false, message: messageOf(error) }];
  }
  const checks: Check[] = [];
  for (const [name, check] of Object.entries(checksOf(parts, flags))) {
    try {
      checks.push({ name, ok: true, message: await check() });
    } catch (error) {
      checks.push({ name, ok: false, message: messageOf(error) });
    }
  }
  await parts.close();
  return checks;
}
