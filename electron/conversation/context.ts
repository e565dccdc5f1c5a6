import { join } from 'node:path';
import type { Source } from '../../shared/events/passage.ts';
import { Problem } from '../../shared/problem.ts';
import type { Settings } from '../../shared/settings/settings.ts';
import { siteOf, webUrl } from '../../shared/text/site.ts';
import { AgentBrowser } from '../browser/agent-browser.ts';
import { findBrowser } from '../browser/find-browser.ts';
import type { BrowserHost } from '../browser/host.ts';
import { ReceivedFiles } from '../browser/received-files.ts';
import { EgressProxy } from '../egress/egress-proxy.ts';
import { Refusals } from '../egress/refusals.ts';
import type { EgressPolicy } from '../egress/route.ts';
import { SocketRelay } from '../egress/socket-relay.ts';
import { systemNetwork } from '../egress/system-network.ts';
import { isPrivateHost } from '../guard/policy/address.ts';
import { TaintState } from '../guard/policy/taint-state.ts';
import { SHIPPED_EVIDENCE } from '../guard/policy/writes/shipped-evidence.ts';
import type { Secrets } from '../guard/secrets/secrets.ts';
import type { ModelChoice } from '../models/connect.ts';
import { launchOptionsOf } from '../services/browser-settings.ts';
import type { Services } from '../services/services.ts';
import { AttachmentStore } from '../store/attachment-store.ts';
import type { Log } from '../store/log.ts';
import { Authorizer } from '../tools/authorizer.ts';
import { browserToolNamed } from '../tools/browser/index.ts';
import { stepPicture } from '../tools/browser/pictures.ts';
import { snapshot } from '../tools/browser/snapshot.ts';
import { ConversationFiles } from '../tools/files/conversation-files.ts';
import type { IngestContext } from '../tools/ingest.ts';
import { markSeen } from '../tools/ingest.ts';
import { pageBudgetOf } from '../tools/offer.ts';
import { Runner } from '../tools/runner.ts';
import type { ToolContext, ToolOutput } from '../tools/tool.ts';
import { attend } from './approver.ts';
import { allDefences, type Defences } from './defences.ts';
import type { ConversationOptions } from './options.ts';
import { SignedIn } from './signed-in.ts';
import { type ToolProvider, Toolset } from './toolset/toolset.ts';
import { sendTrace } from './traces.ts';
import { httpAuthOrigins, httpLoginFor, readySecrets } from './use-secrets.ts';

/** A page can fire requests without end; past this many in one call, they are still stopped but not logged. */
const MAX_BLOCKED_A_CALL = 50;

/** What a context asks of the conversation that owns it. */
interface ContextHooks {
  providers(context: ConversationContext): ToolProvider[];
  /** The model of the run under way, if it is ours to call. */
  model(): ModelChoice | undefined;
  /** All that has been written so far of the text under way. */
  onText(text: string): void;
  handOver(reason: string, signal: AbortSignal): Promise<void>;
}

/** One conversation's log, secrets, browser, proxy, gate and tools. Drivers and tool providers work through it. */
export class ConversationContext implements IngestContext {
  readonly services: Services;
  readonly log: Log;
  readonly options: ConversationOptions;
  readonly secrets: Secrets;
  readonly taint: TaintState;
  readonly network: EgressPolicy;
  readonly files: ConversationFiles;
  readonly browser: AgentBrowser;
  readonly authorizer: Authorizer;
  readonly runner: Runner;
  readonly toolset: Toolset;
  readonly screen: Defences['screen'];
  readonly withheld: Defences['withheld'];
  readonly hooks: ContextHooks;
  readonly #defences: Defences;
  readonly #proxy: EgressProxy;
  readonly #blocked = new Refusals((text) => this.secrets.redact(text), MAX_BLOCKED_A_CALL);
  readonly #closed = new AbortController();
  readonly #signedIn: SignedIn;
  readonly #background = new Map<string, number>();
  /** Read again after each call and answer, since a card can add a row. */
  #evidence?: ReturnType<BrowserHost['evidence']>;

  constructor(services: Services, log: Log, options: ConversationOptions, hooks: ContextHooks) {
    const defences = options.defences ?? allDefences(services);
    const [taint, secrets] = [new TaintState(log.events), services.openSecrets(log.id, this.#closed.signal)];
    this.services = services;
    this.log = log;
    this.options = options;
    this.hooks = hooks;
    this.taint = taint;
    this.secrets = secrets;
    this.screen = defences.screen;
    this.withheld = defences.withheld;
    this.#defences = defences;
    this.#signedIn = new SignedIn(log, taint, options.isolated ? undefined : services.vault, options.signedOut);
    const unsubscribe = log.subscribe((event) => {
      taint.take(event);
      if (event.type === 'call') this.#blocked.clear();
      if (event.type === 'result') this.browser.outline();
      if (event.type === 'call' || event.type === 'answer') this.#evidence = undefined;
      if (event.type === 'run-ended') sendTrace(services.home, log, event);
    });
    for (const end of [unsubscribe, attend(log, options.approver)]) this.#closed.signal.addEventListener('abort', end);
    this.network = {
      ...systemNetwork(() => this.settings.proxy),
      refusal: (url) => defences.refusal(url, taint),
      isNamed: (endpoint) => defences.opensPrivate(endpoint, taint),
      resolve: options.resolve ?? new Map(),
    };
    this.#proxy = new EgressProxy(this.network, (endpoint, reason) => this.#logBlocked(endpoint, 'P5', reason));
    const authorizer = new Authorizer(log, secrets, (effect) =>
      defences.judge(effect, {
        taint,
        secrets,
        signedIn: [...this.#signedIn.sites(), ...httpAuthOrigins(secrets).map(siteOf)],
      }),
    );
    this.authorizer = authorizer;
    this.browser = new AgentBrowser(this.#host(authorizer));
    this.#proxy.sockets = new SocketRelay(
      async (message) => (await this.browser.running?.hold.mayMessage(message)) ?? false,
      () => launchOptionsOf(services.home).authorities ?? [],
    );
    this.files = new ConversationFiles({
      received: this.browser.host.files,
      attachments: options.isolated ? undefined : new AttachmentStore(services.home, log.id, services.vault),
      workspace: () => taint.workspace,
      isPrivate: this.isPrivate,
      markSeen: (source) => markSeen(source, this),
    });
    const contextFor = (signal: AbortSignal): ToolContext => this.#contextFor(signal);
    const picture = async () => (this.settings.stepPictures ? stepPicture(this.browser) : undefined);
    this.runner = new Runner({ tools: () => this.toolset.tools, authorizer, conversation: this, contextFor, picture });
    const providers = hooks.providers(this);
    this.toolset = new Toolset({ services, log, secrets, options, providers, fence: defences.fence });
  }

  readonly isPrivate = (url: string): boolean =>
    this.#proxy.wasPrivate(url) || this.#signedIn.sites().includes(siteOf(url));

  get settings(): Settings {
    return this.toolset.settings;
  }

  /** Before a call, and outside its time limit: waits in the queue if the tool needs a browser. */
  async awaitTurn(tool: string, signal: AbortSignal): Promise<void> {
    const makesCalls = this.toolset.tools.find(({ name }) => name === tool)?.makesCalls;
    if (makesCalls || browserToolNamed(tool)) await this.options.browserTurn?.(signal);
  }

  #contextFor(signal: AbortSignal): ToolContext {
    return {
      browser: this.browser,
      signal,
      pageBudget: pageBudgetOf(this.log.progress.setup?.model ?? { contextTokens: 0 }),
      searchUrl: (query) => this.settings.searchUrl.replace('%s', () => encodeURIComponent(query)),
      files: this.files,
      reveal: async (text, origin, inSecretField) => {
        await readySecrets(text, origin, this.secrets, signal);
        const revealed = this.#defences.reveal(text, origin, this.secrets);
        if (revealed !== text) this.#signedIn.seal(siteOf(origin), 'agent', inSecretField);
        return revealed;
      },
      handOver: async (reason) => {
        if (!this.options.hasWindow)
          throw new Problem('Nobody can take over the browser here. Say in your answer what is needed.');
        await this.hooks.handOver(reason, signal);
      },
    };
  }

  /** The page as it is now, for telling the model outside a call. */
  snapshot(): Promise<ToolOutput> {
    return snapshot.run({}, this.#contextFor(AbortSignal.timeout(30_000)), { kind: 'read' });
  }

  async signOut(site: string): Promise<void> {
    this.#signedIn.forget(site);
    await this.browser.forget(site);
  }

  async close(): Promise<void> {
    try {
      await Promise.all([this.browser.close(), this.toolset.close()]);
    } finally {
      this.#proxy.close();
      this.files.close();
      this.#closed.abort();
    }
  }

  /** Logs what has passed as background traffic since the last time. */
  logBackground(): void {
    if (this.#background.size > 0)
      this.log.append({ type: 'background', counts: Object.fromEntries(this.#background) });
    this.#background.clear();
  }

  #readEvidence(): ReturnType<BrowserHost['evidence']> {
    const { writeEvidence, strictWrites } = this.services.settings();
    return { rows: [...writeEvidence, ...SHIPPED_EVIDENCE], isStrict: strictWrites };
  }

  #logBlocked(tried: string, promise: string, reason: string): void {
    const target = !this.browser.running?.hold.isFrozen && this.#blocked.add(tried);
    if (target) this.log.append({ type: 'blocked', target, promise, reason });
  }

  #host(authorizer: Authorizer): BrowserHost {
    const { refusingProxy, home } = this.services;
    const pageSource = (): Source => ({
      kind: 'site',
      name: webUrl(this.browser.running?.current?.url ?? '')?.origin ?? '',
    });
    const downloads = join(home, 'downloads', this.log.id);
    return {
      executable: findBrowser,
      launch: this.options.launch,
      launchOptions: () => launchOptionsOf(home, this.options.headed),
      httpLogins: {
        origins: () => httpAuthOrigins(this.secrets),
        use: async (origin) => {
          const login = await httpLoginFor(origin, this.secrets);
          if (login && !this.taint.sealedSites.has(siteOf(origin))) this.#signedIn.seal(siteOf(origin), 'agent', true);
          return login;
        },
      },
      proxies: async () => ({ pages: await this.#proxy.url(), refusing: await refusingProxy.url() }),
      proxyFailure: (url) => this.#proxy.failure(url),
      isTypedPlain: (host) => this.taint.isTypedPlain(host),
      permit: (effect, call) => authorizer.permit(effect, call === undefined || call === this.taint.call),
      socketOpened: (url) => this.#proxy.sockets?.opened(url),
      callUnderWay: () => this.taint.call,
      evidence: () => (this.#evidence ??= this.#readEvidence()),
      typedOn: (site) => this.taint.writes.typedOn(site),
      isGuarded: (url) => this.isPrivate(url) || isPrivateHost(new URL(url).hostname),
      passed: (site) => this.#background.set(site, (this.#background.get(site) ?? 0) + 1),
      isAllowed: (effect) => authorizer.isAllowed(effect),
      dropped: ({ url, method, reason }) => this.#logBlocked(`${method} ${url}`, 'P4', reason),
      redact: (text) => this.secrets.redactIncoming(text, pageSource()),
      findSecrets: (text) => [...this.secrets.find(text), ...this.secrets.detect(text, pageSource())],
      secretsFor: (origin) =>
        this.secrets.usable().flatMap(({ name, origins }) => (origins.includes(origin) ? name : [])),
      learnPassword: (value, typedOn) => this.secrets.learn(value, typedOn),
      learnCookies: (cookies) => this.secrets.learnCookies(cookies),
      isSealed: (site) => this.taint.sealedSites.has(site),
      mayShowSecret: (site) => this.taint.sitesShowingSecrets.has(site),
      userSignedIn: (site) => this.#signedIn.seal(site, 'user'),
      signIns: this.#signedIn,
      downloads,
      files: new ReceivedFiles(downloads),
    };
  }
}
