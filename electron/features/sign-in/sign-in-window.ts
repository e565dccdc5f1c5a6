import pLimit from 'p-limit';
import type { BrowserContext, Page } from 'playwright-core';
import type { SignInWindowState } from '../../../shared/api/sign-ins.ts';
import { BadInput, Problem } from '../../../shared/problem.ts';
import { endpointOf, siteOf, typedUrl, webUrl } from '../../../shared/text/site.ts';
import { findBrowser } from '../../browser/find-browser.ts';
import { type Launched, launch } from '../../browser/launch.ts';
import { BrowserState, type SiteState, stateOf } from '../../browser/sign-in-state.ts';
import { EgressProxy } from '../../egress/egress-proxy.ts';
import { networkUnder } from '../../egress/system-network.ts';
import { launchOptionsOf } from '../../services/browser-settings.ts';
import type { Services } from '../../services/services.ts';

const MOST_REFUSED = 10;

/** A visible browser in which the user signs in. It has no agent, log or gate, only the proxy. */
export class SignInWindow {
  readonly #services: Services;
  readonly #inTurn = pLimit(1);
  readonly #named = new Set<string>();
  readonly #refused = new Set<string>();
  /** By site, the first origin that a tab went to. */
  readonly #visited = new Map<string, string>();
  #open?: { launched: Launched; proxy: EgressProxy; context: BrowserContext };

  constructor(services: Services) {
    this.#services = services;
  }

  get state(): SignInWindowState {
    return { isOpen: this.#open !== undefined, sites: [...this.#visited.keys()], refused: [...this.#refused] };
  }

  open(address: string): Promise<void> {
    const url = typedUrl(address);
    if (!url) throw new BadInput('Give an address such as shop.example or http://localhost:3000.');
    return this.#inTurn(async () => {
      this.allow(endpointOf(url));
      const context = this.#open?.context ?? (await this.#start());
      // A page that does not open says why in the window.
      (await context.newPage()).goto(url.href).catch(() => {});
    });
  }

  /** Lets its pages reach this `host:port` on a private address. */
  allow(endpoint: string): void {
    this.#named.add(endpoint);
    this.#refused.delete(endpoint);
  }

  async statesOf(sites: string[]): Promise<Map<string, SiteState>> {
    if (sites.length === 0) return new Map();
    const context = this.#open?.launched.browser.isConnected() ? this.#open.context : undefined;
    if (!context) throw new Problem('That browser has been quit, and its sign-ins with it. Cancel, and sign in again.');
    // A database that cannot be read must not cost the cookies.
    const whole = BrowserState.parse(
      await context.storageState({ indexedDB: true }).catch(() => context.storageState()),
    );
    const states = sites.map((site) => [site, { ...stateOf(site, whole), address: this.#visited.get(site) }] as const);
    const kept = states.filter(([, { cookies, origins }]) => cookies.length + origins.length > 0);
    if (kept.length === 0) throw new Problem('Those sites have stored nothing yet: sign in first.');
    return new Map(kept);
  }

  close(): Promise<void> {
    return this.#inTurn(async () => {
      const open = this.#open;
      this.#open = undefined;
      await open?.launched.close();
      open?.proxy.close();
      for (const known of [this.#named, this.#refused, this.#visited]) known.clear();
    });
  }

  async #start(): Promise<BrowserContext> {
    const { home, refusingProxy } = this.#services;
    const settings = this.#services.settings();
    for (const { origin, access } of settings.sites) if (access !== 'blocked') this.allow(endpointOf(new URL(origin)));
    const isNamed = (endpoint: string): boolean => {
      if (!this.#named.has(endpoint) && this.#refused.size < MOST_REFUSED) this.#refused.add(endpoint);
      return this.#named.has(endpoint);
    };
    const launched = await launch(findBrowser(), await refusingProxy.url(), launchOptionsOf(home, true));
    const proxy = new EgressProxy({ ...networkUnder(settings), isNamed });
    try {
      const through = { server: await proxy.url(), bypass: '<-loopback>' };
      const context = await launched.browser.newContext({
        proxy: through,
        viewport: null,
        colorScheme: null,
        acceptDownloads: false,
      });
      // Without a listener, Playwright would dismiss each dialog before the user saw it.
      context.on('dialog', () => {}).on('page', (page) => this.#follow(page));
      this.#open = { launched, proxy, context };
      return context;
    } catch (error) {
      proxy.close();
      await launched.close();
      throw error;
    }
  }

  #follow(page: Page): void {
    const note = (address: string): void => {
      const origin = webUrl(address)?.origin;
      if (origin && !this.#visited.has(siteOf(origin))) this.#visited.set(siteOf(origin), origin);
    };
    note(page.url());
    // Requests, so that a site which only redirects is seen too.
    page.on(
      'request',
      (request) => request.isNavigationRequest() && request.frame() === page.mainFrame() && note(request.url()),
    );
  }
}
