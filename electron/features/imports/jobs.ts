import { randomUUID } from 'node:crypto';
import { on } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { FoundLog } from '../../../shared/api/histories.ts';
import type { Usage } from '../../../shared/api/storage.ts';
import { BadInput, messageOf, Problem } from '../../../shared/problem.ts';
import { hasOnlyShippedPatterns } from '../../guard/scan/rules/shipped.ts';
import type { Services } from '../../services/services.ts';
import { ImportRows } from '../../store/import-rows.ts';
import type { HistoryFile } from './import-file.ts';
import type { ImportOutcome } from './import-files.ts';
import type { JobReply, Jobs } from './job-worker.ts';
import workerCode from './job-worker.ts?worker-script';
import { logFolders } from './log-folders.ts';
import type { Sharing } from './share.ts';

const FOLLOW_MS = 400;

interface JobOptions<Output> {
  signal?: AbortSignal;
  transferList?: ArrayBuffer[];
  onShown?(id: string): void;
  /** For a job that stays: what to send it after each of its outputs. */
  next?(output: Output): Promise<unknown>;
}

/** Work that grows with a conversation's size runs in a worker, which can be ended and cannot freeze the app. */
async function runJob<Kind extends keyof Jobs>(
  { home }: Services,
  kind: Kind,
  input: Jobs[Kind]['input'],
  { signal, transferList, onShown, next }: JobOptions<Jobs[Kind]['output']> = {},
): Promise<Jobs[Kind]['output']> {
  const workerData = { ...input, kind, home };
  const resourceLimits = { maxOldGenerationSizeMb: 4096 };
  const worker = new Worker(workerCode, { eval: true, execArgv: [], workerData, transferList, resourceLimits });
  try {
    for await (const [reply] of on(worker, 'message', { signal, close: ['exit'] }) as AsyncIterable<[JobReply]>) {
      if ('shown' in reply) onShown?.(reply.shown);
      else if ('error' in reply) throw reply.isBadInput ? new BadInput(reply.error) : new Error(reply.error);
      else if (next) worker.postMessage(await next(reply.output as Jobs[Kind]['output']));
      else return reply.output as Jobs[Kind]['output'];
    }
    throw new Error('its worker ended');
  } catch (error) {
    if (error instanceof BadInput) throw error;
    throw new Problem(`The ${kind} ${signal?.aborted ? 'was cancelled' : `failed (${messageOf(error)})`}.`);
  } finally {
    await worker.terminate();
  }
}

const newOwner = ({ store }: Services): string => `${store.presence.id}/${randomUUID()}`;

/** Erases what a job has hidden, and what processes that died had hidden. */
export async function eraseHidden(services: Services, job?: string, signal?: AbortSignal): Promise<void> {
  const { records, presence } = services.store;
  const left = records.hidden().filter(({ owner }) => owner === job || !presence.isAlive(owner.split('/')[0] ?? ''));
  if (left.length > 0) await runJob(services, 'erase', { ids: left.map(({ id }) => id) }, { signal });
}

/** The bytes of a large upload are moved to the worker, so the caller cannot use them afterwards. */
export async function importHistories(
  services: Services,
  file: HistoryFile,
  { withMessages = false, ...options }: JobOptions<ImportOutcome> & { withMessages?: boolean },
): Promise<ImportOutcome> {
  const [owner, { policy }] = [newOwner(services), services.ruleBook.state()];
  const input = {
    file,
    withMessages,
    follows: options.next !== undefined,
    owner,
    policy,
    isShipped: hasOnlyShippedPatterns(policy.set),
    secrets: services.allSecrets(),
  };
  // A small buffer lies in Node's shared pool, and so cannot be transferred.
  const { content } = file;
  const transferList = typeof content !== 'string' && content.length > 1_000_000 ? [content.buffer as ArrayBuffer] : [];
  try {
    return await runJob(services, 'import', input, { ...options, transferList });
  } finally {
    new ImportRows(services.store.records.database).takeBack(owner);
    await eraseHidden(services, owner);
  }
}

/** Imports a log, and then what is added to it, until the signal aborts. */
export async function followHistory(
  services: Services,
  path: string,
  options: { signal: AbortSignal; withMessages?: boolean; onShown?(id: string): void },
  onImported: (outcome: ImportOutcome) => void,
): Promise<void> {
  let isImported = false;
  const next = async (outcome: ImportOutcome): Promise<unknown> => {
    if (!isImported) onImported(outcome);
    isImported = true;
    await sleep(FOLLOW_MS, undefined, options);
    return services.allSecrets();
  };
  await importHistories(services, { name: path, content: path }, { ...options, next }).catch((error) => {
    if (!isImported || !options.signal.aborted) throw error;
  });
}

/** Reads the start of each log in the agents' folders, so the user must have asked for it. */
export const findAgentLogs = (services: Services): Promise<FoundLog[]> =>
  runJob(services, 'find', {
    folders: logFolders(),
    policy: services.ruleBook.state().policy,
    secrets: services.allSecrets(),
  });

/** Secrets that were added after the conversation took place are left out too. */
export const exportConversation = (
  services: Services,
  id: string,
  as: Sharing['as'],
  redactions?: Sharing['redactions'],
): Promise<string> =>
  runJob(services, 'export', {
    id,
    as,
    redactions,
    secrets: services.allSecrets(),
    policy: services.ruleBook.state().policy,
  });

export async function eraseConversation(services: Services, id: string, onHidden: () => void): Promise<void> {
  const { store } = services;
  if (store.isDrivenElsewhere(store.summary(id).id)) {
    throw new Problem('This conversation is running in another Chaperone process: stop it there first.');
  }
  const owner = newOwner(services);
  store.records.hide(id, owner);
  onHidden();
  await eraseHidden(services, owner);
  store.remove(id);
}

/** What is still hidden when the signal aborts is erased at the next start. */
export async function eraseMany(
  services: Services,
  hide: (owner: string) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const owner = newOwner(services);
  await hide(owner);
  await eraseHidden(services, owner, signal);
}

export const measureUsage = (services: Services): Promise<Usage> => runJob(services, 'measurement', {});
