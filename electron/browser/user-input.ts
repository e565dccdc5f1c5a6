import type { LiveInput } from '../../shared/api/live-page.ts';
import { BadInput } from '../../shared/problem.ts';
import { siteOf, typedUrl } from '../../shared/text/site.ts';
import type { PageDocument } from './page-document.ts';
import type { Session } from './session.ts';
import { isCookieOf } from './sign-in-state.ts';
import type { Tab } from './tab.ts';
import { focusOf, targetAt } from './target.ts';
import { UserPrompts } from './user-prompts.ts';

const isCharacter = (key: string): boolean => [...key].length === 1;

/** The time in which the user has the browser. It passes their input on, and learns the passwords in it (P1). */
export class UserInput {
  readonly session: Session;
  readonly prompts: UserPrompts;
  /** The password field that is being typed in. Its value counts once the user is done with it. */
  #typing?: { document: PageDocument; ref: string; value: string };
  #usedSites = new Set<string>();
  #cookiesBefore: Promise<Set<string>>;
  #keysDown = new Set<string>();
  /** The press opened a list in the app, so the page gets no release either. */
  #isPressTaken = false;

  constructor(session: Session, onChange: () => void) {
    this.session = session;
    this.prompts = new UserPrompts(session, onChange);
    session.hold.isOff = true;
    this.#cookiesBefore = this.#guardedCookies().then((cookies) => new Set(cookies.map(({ id }) => id)));
  }

  /** Gives the text of a copy or a cut. */
  async apply(tab: Tab, event: LiveInput): Promise<string | undefined> {
    if (['up', 'keydown', 'answer'].includes(event.type)) this.session.hold.userActed();
    switch (event.type) {
      case 'answer':
        // What the page does next may be another dialog, which must not keep the next answer waiting.
        await (tab.dialog ? this.prompts.answer(tab, event) : tab.bounded(this.prompts.answer(tab, event)));
        return undefined;
      case 'copy':
      case 'cut':
        return (await focusOf(tab)).document.call('copySelection', event.type);
      case 'go':
      case 'back':
      case 'forward':
      case 'reload':
      case 'new-tab':
      case 'select-tab':
      case 'close-tab':
        await this.#browse(tab, event);
        return undefined;
      default:
        // Input that waited behind a dialog would land on the page after it.
        if (!tab.dialog || event.type === 'keyup' || event.type === 'up') await tab.bounded(this.#pass(tab, event));
        return undefined;
    }
  }

  async #browse(tab: Tab, event: LiveInput): Promise<void> {
    const { session } = this;
    this.#learn();
    this.prompts.dismiss();
    if (event.type === 'go') {
      const url = typedUrl(event.url);
      if (!url) throw new BadInput('Only HTTP and HTTPS addresses can be opened.');
      this.#usedSites.add(siteOf(url.href));
      await tab.go(url.href);
    } else if (event.type === 'new-tab') await session.open();
    else if ('tab' in event) {
      const chosen = session.tabs.find(({ number }) => number === event.tab);
      const isClosed = chosen && event.type === 'close-tab' && (await session.askToClose(chosen));
      if (chosen && !isClosed) session.select(chosen);
    } else await tab.travel(event.type === 'back' ? -1 : event.type === 'forward' ? 1 : 0);
  }

  async #pass(tab: Tab, event: LiveInput): Promise<void> {
    const { mouse, keyboard } = tab.page;
    switch (event.type) {
      case 'move':
        return mouse.move(event.x, event.y);
      case 'wheel':
        await mouse.move(event.x, event.y);
        return mouse.wheel(event.deltaX, event.deltaY);
      case 'down':
      case 'up':
        if (event.type === 'down') this.#isPressTaken = await this.#beforePointer(tab, event);
        if (this.#isPressTaken) return;
        await mouse.move(event.x, event.y);
        return mouse[event.type]({ button: event.button, clickCount: event.clicks });
      case 'text':
      case 'paste':
        return this.#type(tab, event.text, async (focus) => {
          const isWanted = event.type === 'text' || (await focus?.document.call('offerPaste', event.text)) !== false;
          if (isWanted) await keyboard.insertText(event.text);
        });
      case 'keydown':
        return this.#type(tab, isCharacter(event.key) ? event.key : '', async (focus) => {
          this.prompts.dismiss();
          const isOpening = /^( |F4)$/.test(event.key) || (event.key === 'ArrowDown' && this.#keysDown.has('Alt'));
          const opens = focus && (isOpening || (event.key === 'Enter' && focus.identity.isSelect));
          if (!opens || !(await this.prompts.openPopup(tab, { ...focus, ref: focus.identity.ref })))
            await this.#keyDown(tab, event.key);
        });
      case 'keyup':
        if (event.key === 'Enter') this.#learn();
        if (this.#keysDown.delete(event.key)) await keyboard.up(event.key);
    }
  }

  /** If a sign-in cannot be logged it rejects, with the hold back on, and can be called again. */
  async end(): Promise<void> {
    const { host, hold, current } = this.session;
    hold.isOff = false;
    await this.prompts.end();
    this.#learn();
    for (const key of this.#keysDown) await current?.bounded(current.page.keyboard.up(key)).catch(() => {});
    // A sign-in by link, code or passkey has no password. It shows as a new cookie that scripts may not read.
    const before = await this.#cookiesBefore;
    const fresh = (await this.#guardedCookies()).filter(({ id }) => !before.has(id));
    for (const site of [...this.#usedSites, siteOf(current?.url ?? '')]) {
      if (site && fresh.some(({ domain }) => isCookieOf(site, domain))) host.userSignedIn(site);
    }
    await this.session.saveSignIns({ withDatabases: true });
  }

  async #guardedCookies(): Promise<{ domain: string; id: string }[]> {
    const cookies = await this.session.context.cookies().catch(() => []);
    // Human checks set such cookies too.
    return cookies
      .filter(({ httpOnly, name }) => httpOnly && !/^(_*cf|_GRECAPTCHA|datadome|ak_bmsc|bm_)/.test(name))
      .map(({ domain, name, value }) => ({ domain, id: `${domain} ${name} ${value}` }));
  }

  async #keyDown({ page: { keyboard } }: Tab, key: string): Promise<void> {
    try {
      await keyboard.down(key);
      this.#keysDown.add(key);
    } catch {
      // Playwright knows the keys of a US keyboard only.
      if (isCharacter(key)) await keyboard.insertText(key);
    }
  }

  /** Lets the page script see each password field before a click can turn it into a plain one. True if it opened a list. */
  async #beforePointer(tab: Tab, { x, y, button }: { x: number; y: number; button: string }): Promise<boolean> {
    this.#learn();
    this.prompts.dismiss();
    this.#usedSites.add(siteOf(tab.url));
    const target = await targetAt(tab, this.session.host, { x, y }).catch(() => undefined);
    return target !== undefined && button === 'left' && this.prompts.openPopup(tab, target).catch(() => false);
  }

  async #type(
    tab: Tab,
    text: string,
    send: (focus?: Awaited<ReturnType<typeof focusOf>>) => Promise<void>,
  ): Promise<void> {
    this.#usedSites.add(siteOf(tab.url));
    const focus = await focusOf(tab).catch(() => undefined);
    if (focus?.document !== this.#typing?.document || focus?.identity.ref !== this.#typing?.ref) this.#learn();
    await send(focus);
    if (focus?.identity.password === undefined) return;
    const { document, identity } = focus;
    // The last key may have sent the form, or made the page empty the field.
    const after = await document.call('identify', identity.ref).catch(() => undefined);
    // One box of a row holds only a part, and the page script gives the row's value once there is enough of it.
    const isBox = after?.password && !after.passwords.includes(after.password);
    const value = isBox ? (after.passwords.at(-1) ?? '') : after?.password || identity.password + text;
    this.#typing = { document, ref: identity.ref, value };
  }

  #learn(): void {
    const { host, current } = this.session;
    if (this.#typing?.value) {
      host.learnPassword(this.#typing.value);
      const site = siteOf(this.#typing.document.origin) || siteOf(current?.url ?? '');
      if (site) host.userSignedIn(site);
    }
    this.#typing = undefined;
  }
}
