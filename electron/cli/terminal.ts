import { createInterface } from 'node:readline/promises';
import { denialOf } from '../../shared/denials.ts';
import { describeEffect } from '../../shared/describe-effect.ts';
import type { EventOf, LogEvent } from '../../shared/events.ts';
import { messageOf } from '../../shared/problem.ts';
import { canLast, describeGrant } from '../../shared/verdict.ts';
import { answerQuestion } from '../tools/checkpoint.ts';
import type { Conversation } from '../workbench/conversation.ts';
import { printable } from './printable.ts';

const oneLine = (text: string): string => printable(text.replace(/\s+/g, ' '));

export const canAskOnTerminal = (): boolean => process.stdin.isTTY === true && process.stderr.isTTY === true;

function progressLine(event: LogEvent, events: readonly LogEvent[]): string | undefined {
  if (event.type === 'call') return `> ${event.tool} ${JSON.stringify(event.input).slice(0, 200)}`;
  if (event.type === 'blocked') return `  blocked ${event.target}: ${event.reason}`;
  if (event.type === 'result' && /failed|invalid/.test(event.status))
    return `  ${event.passages[0]?.text.slice(0, 200)}`;
  const verdict = event.type === 'answer' ? events[event.question - 1] : event;
  const denial =
    verdict?.type === 'verdict' &&
    verdict.effect.kind !== 'task' &&
    denialOf(verdict, event.type === 'answer' ? event : undefined);
  return denial ? `  denied: ${denial}` : undefined;
}

async function ask(conversation: Conversation, verdict: EventOf<'verdict'>): Promise<void> {
  const { action, ...details } = describeEffect(verdict.effect, verdict.tool);
  const facts = { ...details, why: verdict.reason, 'for this task': verdict.grants?.map(describeGrant).join('; ') };
  console.error(`\nThe agent wants to ${action}${verdict.site ? ` on ${verdict.site}` : ''}.`);
  for (const [name, value] of Object.entries(facts)) if (value) console.error(`  ${name}: ${oneLine(value)}`);

  const { log } = conversation;
  const isOpen = (): boolean => log.progress.questions.includes(verdict);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on('SIGINT', () => void conversation.stop());
  // It may be answered in the app, or the task may end.
  const settled = new AbortController();
  const unsubscribe = log.subscribe(() => isOpen() || settled.abort());
  const choices =
    verdict.effect.kind === 'task'
      ? 'Grant these for this [t]ask, or press Enter to be asked each time: '
      : `Allow [o]nce, ${canLast(verdict) ? 'allow for this [t]ask, ' : ''}or deny with a reason: `;
  const reply = await terminal.question(choices, { signal: settled.signal }).catch(() => '');
  unsubscribe();
  terminal.close();
  if (!isOpen()) return;
  const choice = /^(o|once|y|yes)$/i.test(reply.trim()) ? 'once' : /^(t|task)$/i.test(reply.trim()) ? 'task' : 'deny';
  answerQuestion(
    log,
    verdict.seq,
    choice,
    choice === 'deny' ? conversation.guarded.secrets.hide(reply.trim()) : undefined,
  );
}

/** Reports a conversation's progress on standard error, and asks its questions if there is a terminal. */
export function attendOnTerminal(conversation: Conversation): void {
  const { log } = conversation;
  log.subscribe((event) => {
    const line = progressLine(event, log.events);
    if (line) console.error(printable(line.replaceAll('\n', ' ')));
    if (event.type === 'verdict' && event.decision === 'ask' && canAskOnTerminal()) {
      ask(conversation, event).catch((error) => conversation.stop({ status: 'failed', reason: messageOf(error) }));
    }
  });
}
