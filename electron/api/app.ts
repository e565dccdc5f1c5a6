import type { OutputOf } from '../../shared/api/index.ts';
import { isRunCommand } from '../../shared/settings/workflow.ts';
import { certain } from '../agent/route-by-rules.ts';
import { inTheWindow } from '../conversation/approver.ts';
import type { Conversation, UserMessage } from '../conversation/conversation.ts';
import { Workbench } from '../conversation/registry.ts';
import { auditWords } from '../features/audit/rows.ts';
import { followed } from '../features/imports/following.ts';
import { eraseMany } from '../features/imports/jobs.ts';
import { Dispatcher } from '../features/intents/dispatcher.ts';
import { Scheduler } from '../features/schedules/scheduler.ts';
import { indexerOf, keepIndexed } from '../features/search/keep-indexed.ts';
import { SignInWindow } from '../features/sign-in/sign-in-window.ts';
import { OldConversations } from '../features/storage/old-conversations.ts';
import { Telegram } from '../features/telegram/telegram.ts';
import type { RunOptions } from '../features/workflows/workflow-run.ts';
import { Workflows } from '../features/workflows/workflows.ts';
import { Checkpointer } from '../store/checkpointer.ts';

/** The process that windows connect to: the conversations, and the features that run by themselves beside them. */
export class App extends Workbench {
  readonly dispatcher = new Dispatcher(this);
  readonly workflows = new Workflows(this);
  /** By workflow, the tables that are being run. */
  readonly tables = new Map<string, { left: number; stop: AbortController }>();
  readonly scheduler = new Scheduler(this, (text, options) =>
    this.#runCommand(text, { ...options, kind: 'scheduled' }),
  );
  readonly telegram = new Telegram(this, (message, id) => this.send(message, id));
  readonly signInWindow = new SignInWindow(this.services);
  readonly old: OldConversations = new OldConversations(this, {
    followed: () => followed(this).map(({ id }) => id),
    erase: (hide) => eraseMany(this.services, hide, this.closed),
  });
  /** The system's own way to open files, where the host has one. */
  desktop?: { openPath(path: string): Promise<string>; showItemInFolder(path: string): void };

  constructor() {
    super('app');
    this.on('tick', () => this.telegram.tick());
    this.on('tick', () => this.scheduler.tick());
    const { store } = this.services;
    const checkpointer = new Checkpointer(store.records.database);
    const indexer = indexerOf(store, (id, event) => auditWords(store, id, event));
    void keepIndexed(indexer, checkpointer, this.closed);
    this.on('tick', () => checkpointer.catchUp());
    this.on('tick', () => this.old.tick());
  }

  /** The one way in for what the user types, in the composer or on the phone. */
  async send(message: UserMessage, id?: string): Promise<OutputOf<'intents.send'>> {
    const { text, mode, attachments } = message;
    if (!isRunCommand(text)) return this.dispatcher.send(message, id);
    const { log } = await this.#runCommand(text, { mode, attachments });
    return { id: log.id, route: certain('task', 'command', '') };
  }

  /** How a workflow runs here: its questions go to the window, and the model in use may repair it. */
  runOptions(options: Partial<RunOptions>): RunOptions {
    const repairer = this.services.settings().models.length > 0 ? this.services.activeModel() : undefined;
    return { conversation: { hasWindow: true, approver: inTheWindow }, repairer, ...options };
  }

  override async close(): Promise<void> {
    this.removeAllListeners('tick');
    await this.signInWindow.close();
    await this.scheduler.close();
    await super.close();
  }

  #runCommand(text: string, options: Partial<RunOptions>): Promise<Conversation> {
    const { workflow, given } = this.workflows.readCommand(text);
    return this.workflows.run(workflow, given, this.runOptions(options));
  }
}
