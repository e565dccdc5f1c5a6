import type { Handlers } from '../../shared/api/call.ts';
import type { Overview, settingsCalls } from '../../shared/api/settings.ts';
import type { KnownModel } from '../../shared/settings/known-model.ts';
import { Provider } from '../../shared/settings/providers.ts';
import type { Settings } from '../../shared/settings/settings.ts';
import type { Workbench } from '../conversation/registry.ts';
import { checkOneTimeCode, totpOf } from '../guard/secrets/one-time-code.ts';
import { catalogueOf } from '../models/catalogue.ts';
import { checkConnection } from '../models/check-connection.ts';
import { keyVariableOf, type ModelChoice } from '../models/connect.ts';
import { listModels } from '../models/list-models.ts';
import { removeSignIn } from '../services/kept-sign-ins.ts';
import { keyAsSecret, type Services } from '../services/services.ts';
import { changeSettings } from '../store/settings-file.ts';

export const overviewOf = (services: Services): Overview => ({
  settings: services.settings(),
  secrets: services
    .storedSecrets()
    .map(({ value, ...shown }) => ({ ...shown, isOneTime: totpOf(value) !== undefined })),
  storedKeys: services.vault.names('api-key'),
  keyVariables: Object.fromEntries(
    Provider.options.map((provider) => [provider, keyVariableOf(provider)]).filter(([, variable]) => variable),
  ),
  signIns: services.vault.names('sign-in'),
  keyPlace: services.vault.keyPlace(),
  home: services.home,
});

export function settingsHandlers(workbench: Workbench): Handlers<typeof settingsCalls> {
  const { services } = workbench;
  const { vault, home } = services;

  /** A blocked site or a new secret must hold at once, also for tasks that are running. */
  const changed = (change?: Partial<Settings>): Overview => {
    if (change) changeSettings(home, change);
    for (const { log, context } of workbench.allOpened()) {
      const { run, setup } = log.progress;
      if (run && setup) context.toolset.configure(setup);
    }
    return overviewOf(services);
  };

  const describe = (server: Pick<ModelChoice, 'id' | 'provider' | 'baseUrl' | 'key'>): Promise<KnownModel[]> =>
    listModels({ ...server, key: server.key || services.keyFor(server), fetch: services.modelFetch });

  return {
    'settings.get': () => overviewOf(services),
    'settings.change': changed,
    'models.save': ({ key, ...model }) => {
      const { models } = services.settings();
      if (key) vault.set('api-key', model.id, key);
      else if (services.keyFor(model) !== vault.get('api-key', model.id)) vault.remove('api-key', model.id);
      const isNew = !models.some(({ id }) => id === model.id);
      if (isNew) return changed({ models: [...models, model], activeModel: model.id });
      return changed({ models: models.map((saved) => (saved.id === model.id ? model : saved)) });
    },
    'models.remove': async ({ id }) => {
      const file = services.settings().models.find((model) => model.id === id)?.file;
      if (file) await services.llama.unload(file);
      vault.remove('api-key', id);
      return changed({ models: services.settings().models.filter((model) => model.id !== id) });
    },
    'models.check': (model) => {
      const key = model.key || services.keyFor(model);
      const secrets = services.secrets();
      secrets.add(keyAsSecret(model.provider, key));
      return checkConnection({ ...services.choiceOf(model), key }, (text) => secrets.redact(text));
    },
    'models.list': async (server) => (await describe(server)).map(({ model }) => model),
    'models.catalogue': ({ provider }) => catalogueOf(provider),
    'models.describe': describe,
    'secrets.save': (secret) => {
      checkOneTimeCode(secret);
      vault.set('secret', secret.name, JSON.stringify(secret));
      return changed();
    },
    'secrets.remove': ({ name }) => {
      vault.remove('secret', name);
      return changed();
    },
    'signIns.remove': async ({ site }) => {
      removeSignIn(vault, site);
      await Promise.all(workbench.allOpened().map(({ context }) => context.signOut(site)));
      // A browser may have saved it again before it was cleared.
      removeSignIn(vault, site);
      return overviewOf(services);
    },
  };
}
