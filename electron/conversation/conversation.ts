import { EventEmitter } from 'node:events';
import type { Mode } from '../../shared/events/effect.ts';
import { isEvent, type ModelFacts } from '../../shared/events/events.ts';
import type { Passage } from '../../shared/events/passage.ts';
import { agentOf } from '../../shared/events/progress.ts';
import { messageOf } from '../../shared/problem.ts';
import { siteOf } from '../../shared/text/site.ts';
import type { Ending } from '../agent/next-move.ts';
import { findBrowser } from '../browser/find-browser.ts';
import { grantsForTask } from '../guard/policy/opening.ts';
import { ownWords, sanitize } from '../guard/scan/sanitize.ts';
import type { Services } from '../services/services.ts';
import type { Log } from '../store/log.ts';
import { pageBudgetOf } from '../tools/offer.ts';
import { type Attachment, arrivalOf } from './attachments.ts';
import { ConversationContext } from './context.ts';
import { AcpDriver } from './drivers/acp/acp-driver.ts';
import { BuiltInDriver } from './drivers/built-in.ts';
import type { AgentDriver } from './drivers/driver.ts';
import { CLOSED, endRun } from './end-run.ts';
import type { ConversationOptions } from './options.ts';
import type { Choices } from './setup.ts';
import { TakeOver } from './take-over.ts';
import { mcpServerProvider } from './toolset/mcp-servers/provider.ts';
import { sandboxProvider } from './toolset/sandbox/provider.ts';

const STOPPED: Ending = { status: 'stopped', reason: 'You stopped the task.' };

export type DriverMaker = (context: ConversationContext) => AgentDriver;

export interface UserMessage {
  text: string;
  mode: Mode;
  chat?: boolean;
  /** The ACP agent that is to drive it. Only a conversation's first message can choose one. */
  agent?: string;
  workspace?: string;
  attachments: Attachment[];
}

/** Asks once for all that a message's task will need. The loop waits for the answer, as for any question. */
function offerOpeningCard(message: Passage, context: ConversationContext): void {
  const { log, taint, secrets, options } = context;
  const { openingCard = context.settings.openingCard, approver } = options;
  const withSecret = secrets.usable().flatMap(({ origins }) => origins.map(siteOf));
  const grants = grantsForTask(message, taint, withSecret);
  if (openingCard === 'accept') {
    for (const grant of grants) log.append({ type: 'grant', grant });
    return;
  }
  // A look-up gets no card for a sign-in that it may never need.
  if (!openingCard || !approver.isPresent() || grantsForTask(message, taint).length === 0) return;
  const reason = 'Going by your words, this task will need these grants.';
  log.append({ type: 'verdict', call: '', tool: 'task', effect: { kind: 'task' }, decision: 'ask', reason, grants });
}

/** The user's controls for a conversation: send, pause, stop, take over. Its driver takes the steps. */
export class Conversation extends EventEmitter<{ writing: [text: string]; closed: [] }> {
  readonly log: Log;
  readonly context: ConversationContext;
  readonly takeOver: TakeOver;
  #driver: AgentDriver;
  #run?: { stop: AbortController; ended: Promise<Ending> };
  /** Whether the model remembers pages that were open in an earlier browser. */
  #lostPages: boolean;
  #sending = 0;
  /** How the last run ended, while the store will not take that. */
  #unlogged?: Ending;
  /** The text that was streamed last, and the length of the log at that time. */
  #streamed = { text: '', at: 0 };

  /** Without `driverOf`, the log decides between the built-in loop and an ACP agent. */
  constructor(services: Services, log: Log, options: ConversationOptions, driverOf?: DriverMaker) {
    super();
    this.log = log;
    this.#lostPages = log.events.some(isEvent('result'));
    this.context = new ConversationContext(services, log, options, {
      providers: (context) => [sandboxProvider(context), mcpServerProvider(context)],
      model: () => this.#driver.model?.(),
      onText: (text) => {
        this.#streamed = { text, at: log.events.length };
        this.emit('writing', text);
      },
      handOver: (reason, signal) => this.takeOver.handOver(reason, signal),
    });
    this.takeOver = new TakeOver(this.context);
    const agent = agentOf(log.events);
    this.#driver =
      driverOf?.(this.context) ?? (agent ? new AcpDriver(this.context, agent.id) : new BuiltInDriver(this.context));
  }

  /** Whether it can be closed with no loss but its open pages. A new one, which awaits its first message, cannot. */
  get isIdle(): boolean {
    const { run, pause, ended } = this.log.progress;
    return !run && !pause && this.#sending === 0 && (ended !== undefined || this.log.events.some(isEvent('routed')));
  }

  /** What the model has written so far in the step under way. It is not redacted. */
  get writing(): string {
    const { text, at } = this.#streamed;
    return this.log.events.slice(at).some(({ type }) => type === 'request' || type === 'run-started') ? '' : text;
  }

  /** Logs a message and sets the agent to work. If it is at work, it sees the message at its next step. */
  async send(message: UserMessage): Promise<void> {
    this.#sending++;
    try {
      await this.#take(message);
    } finally {
      this.#sending--;
    }
  }

  /** Starts a run without a new message, unless one is under way. */
  run(choices: Omit<Choices, 'model'> = this.log.progress.setup ?? { mode: 'act' }): void {
    this.#prepare(choices);
    this.#start();
  }

  async ended(): Promise<Ending | undefined> {
    return (await this.#run?.ended) ?? this.log.progress.ended;
  }

  pause(): void {
    if (this.#run && !this.log.progress.pause) this.log.append({ type: 'paused', cause: 'user' });
  }

  resume(): Promise<void> {
    return this.takeOver.resume(() => {
      const { pause } = this.log.progress;
      if (pause?.cause === 'loop') this.#tell('loop', `${pause.reason} Try something else, or give your answer.`);
    });
  }

  async stop(ending = STOPPED): Promise<void> {
    this.#run?.stop.abort(ending);
    await this.#run?.ended;
  }

  /** Its run is over, though the log cannot say so yet. */
  get isHalted(): boolean {
    return this.#unlogged !== undefined;
  }

  /** Logs an ending that the store would not take, as on a full disk. Throws while it still will not. */
  catchUp(): void {
    if (!this.#unlogged) return;
    this.context.logBackground();
    endRun(this.log, this.#unlogged);
    this.#unlogged = undefined;
  }

  /** A follow-up will start a new browser, and tell the model that its pages are gone. */
  closeBrowser(): Promise<void> {
    this.#lostPages ||= this.context.browser.running !== undefined;
    return this.context.browser.close();
  }

  async close(): Promise<void> {
    try {
      await this.stop(CLOSED);
      // An ending that could not be logged has been reported, and the next process will end the run.
      if (!this.#unlogged && !this.context.services.store.isDrivenElsewhere(this.log.id)) endRun(this.log, CLOSED);
    } finally {
      await Promise.all([this.#driver.close?.(), this.context.close()]);
      this.emit('closed');
    }
  }

  async #take({ text, attachments, agent, ...choices }: UserMessage): Promise<void> {
    if (agent && !this.log.progress.setup) this.#driver = new AcpDriver(this.context, agent);
    const model = this.#prepare(choices);
    const { secrets, screen } = this.context;
    const arrivals = await Promise.all(
      attachments.map((file) =>
        arrivalOf(file, pageBudgetOf(model), (content) =>
          secrets.redactIncoming(content, { kind: 'file', name: file.name }),
        ),
      ),
    );
    const passage = await sanitize({ zone: 'user', source: { kind: 'user', name: 'message' }, text }, secrets, screen);
    const sanitized = await Promise.all(arrivals.map((arrival) => sanitize(arrival, secrets, screen)));
    for (const file of attachments) this.context.files.add(file);
    this.log.append({ type: 'message', passage, attachments: sanitized });
    if (!this.#run && !choices.chat) offerOpeningCard(passage, this.context);
    this.#start();
  }

  #prepare({ mode, chat, workspace }: Omit<Choices, 'model'>): ModelFacts {
    this.catchUp();
    const model = this.#driver.prepare();
    this.context.services.store.claim(this.log.id);
    // A run keeps its model; a change of mode holds at once.
    this.context.toolset.configure({ mode, chat, workspace, model });
    return model;
  }

  #start(): void {
    if (this.#run) return;
    if (this.#lostPages)
      this.#tell('restart', 'The browser was closed in the meantime. Open the page that you need again.');
    this.#lostPages = false;
    const { maxSteps = this.context.settings.maxSteps, spendingCap = this.context.settings.spendingCap } =
      this.context.options;
    const limits = this.#driver.isUnmetered ? {} : { maxSteps, spendingCap: spendingCap || undefined };
    this.log.append({ type: 'run-started', ...limits });
    const stop = new AbortController();
    this.#run = { stop, ended: this.#drive(stop.signal).then((ending) => this.#end(ending)) };
  }

  async #drive(signal: AbortSignal): Promise<Ending> {
    const { log, context } = this;
    try {
      // Without a browser, every step would be paid for and fail.
      if (!log.progress.setup?.chat && !this.#driver.isUnmetered) findBrowser();
      // A workflow or a replay is nothing but browser steps.
      if (this.#driver.isUnmetered) await context.options.browserTurn?.(signal);
      return await this.#driver.drive(signal);
    } catch (error) {
      await context.runner.idle();
      await this.takeOver.takeBack();
      return signal.aborted
        ? signal.reason
        : { status: 'failed', reason: this.#driver.explain?.(error) ?? messageOf(error) };
    }
  }

  #end(ending: Ending): Ending {
    this.#run = undefined;
    this.#unlogged = ending;
    try {
      this.catchUp();
      return ending;
    } catch (error) {
      return { status: 'failed', reason: messageOf(error) };
    }
  }

  #tell(name: string, words: string): void {
    this.log.append({ type: 'note', passages: [ownWords(name, words)] });
  }
}
