import { BadInput, Problem } from '../../shared/problem.ts';
import { Provider } from '../../shared/settings/providers.ts';
import { type Secret, StoredSecret } from '../../shared/settings/secret.ts';
import { keepsKey, type ModelSettings, type Settings } from '../../shared/settings/settings.ts';
import { EgressProxy } from '../egress/egress-proxy.ts';
import { REFUSE_ALL } from '../egress/system-network.ts';
import { redactEvent } from '../guard/secrets/redact-event.ts';
import { Secrets } from '../guard/secrets/secrets.ts';
import { renamed, withCatalogue } from '../models/catalogue.ts';
import { environmentKey, type Fetch, type ModelChoice } from '../models/connect.ts';
import { hubToken } from '../models/hub/ask-hub.ts';
import { Downloads } from '../models/local/downloads.ts';
import { LlamaServers } from '../models/local/llama-servers.ts';
import { openHome } from '../store/home.ts';
import type { Role } from '../store/presence.ts';
import { readSettings } from '../store/settings-file.ts';
import { Store } from '../store/store.ts';
import { Vault } from '../store/vault.ts';
import { credentialSecrets } from './credentials.ts';
import { RuleBook } from './rule-book.ts';
import { userFetch } from './user-fetch.ts';

/** A shorter "key" is a filler such as `ollama`, and redacting it would only damage pages. */
const SHORTEST_KEY = 8;

export const keyAsSecret = (name: string, value: string | undefined): Secret[] =>
  value && value.length >= SHORTEST_KEY ? [{ name: `${name} API key`, value, origins: [] }] : [];

/** What all conversations of a data folder share. */
export class Services {
  readonly home: string;
  readonly store: Store;
  readonly vault: Vault;
  readonly ruleBook: RuleBook;
  readonly downloads: Downloads;
  readonly llama = new LlamaServers(() => this.settings().llamaServer);
  readonly modelFetch: Fetch;
  readonly refusingProxy = new EgressProxy(REFUSE_ALL);
  /** By the id of each open conversation. They also hold what its password fields held. */
  readonly #conversationSecrets = new Map<string, Secrets>();

  constructor(role: Role, home = openHome()) {
    this.home = home;
    this.vault = new Vault(home);
    this.modelFetch = userFetch(home);
    this.downloads = new Downloads(home, this.modelFetch);
    this.ruleBook = new RuleBook(home);
    this.store = new Store(home, role, (body, id) =>
      redactEvent(body, () => this.#conversationSecrets.get(id) ?? this.secrets()),
    );
  }

  settings(): Settings {
    return readSettings(this.home);
  }

  storedSecrets(): Secret[] {
    return this.vault
      .names('secret')
      .map((name) => StoredSecret.parse(JSON.parse(this.vault.get('secret', name) ?? '')));
  }

  /** Everything that must be redacted: the user's secrets, and every key for a model or a tool that we know of. */
  allSecrets(): Secret[] {
    return [
      ...Provider.options.flatMap((provider) => keyAsSecret(provider, environmentKey(provider))),
      ...this.vault.names('api-key').flatMap((id) => keyAsSecret('stored', this.vault.get('api-key', id))),
      ...keyAsSecret('Hugging Face', hubToken()),
      ...credentialSecrets(this.vault),
      ...this.storedSecrets(),
    ];
  }

  /** Redacts all that is secret now. With the id of an open conversation, also what only that one knows. */
  secrets(conversation = ''): Secrets {
    const secrets = this.#conversationSecrets.get(conversation) ?? new Secrets([], () => this.ruleBook.state().policy);
    secrets.add(this.allSecrets());
    return secrets;
  }

  /** The secrets of one conversation, with which its log is redacted until the signal aborts. */
  openSecrets(conversation: string, closed: AbortSignal): Secrets {
    const secrets = this.secrets();
    this.#conversationSecrets.set(conversation, secrets);
    closed.addEventListener('abort', () => {
      if (this.#conversationSecrets.get(conversation) === secrets) this.#conversationSecrets.delete(conversation);
    });
    return secrets;
  }

  /** A stored key goes only to the host that it was stored for. */
  keyFor({ id, provider, baseUrl }: Pick<ModelSettings, 'id' | 'provider' | 'baseUrl'>): string | undefined {
    const saved = this.settings().models.find((model) => model.id === id);
    const isSameServer = saved !== undefined && keepsKey(saved.baseUrl, baseUrl);
    return (isSameServer ? this.vault.get('api-key', id) : undefined) ?? environmentKey(provider);
  }

  /** A model of the settings, with what it takes to call it. */
  choiceOf(model: ModelSettings): ModelChoice {
    const { file, contextTokens } = model;
    if (!file) return { ...withCatalogue(model), key: this.keyFor(model), fetch: this.modelFetch };
    return { ...model, reach: (signal) => this.llama.reach({ file, contextTokens }, signal) };
  }

  modelNamed(id: string): ModelChoice {
    const model = this.settings().models.find((entry) => entry.id === id);
    if (!model) throw new Problem('That model is not in the settings: choose another.');
    return this.choiceOf(model);
  }

  activeModel(): ModelChoice {
    const { models, activeModel } = this.settings();
    const model = models.find(({ id }) => id === activeModel) ?? models[0];
    if (!model) throw new BadInput('No model is set up: connect or download one in Settings → Models.');
    return this.choiceOf(model);
  }

  /** The model for side work. `name` is one on the main model's server, or 'none'; without it the settings decide. */
  helperModel(main: ModelChoice, name?: string): ModelChoice | undefined {
    const { models, helperModel } = this.settings();
    if ((name ?? helperModel) === 'none') return undefined;
    if (name) return renamed(main, name);
    const saved = models.find(({ id }) => id === helperModel);
    return saved ? this.choiceOf(saved) : main;
  }

  async close(): Promise<void> {
    this.refusingProxy.close();
    await Promise.all([this.downloads.close(), this.llama.close()]);
    await this.ruleBook.close();
    this.vault.close();
    this.store.close();
  }
}
