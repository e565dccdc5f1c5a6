import { type BodyOf, isEvent, type LogEvent } from '../../shared/events/events.ts';
import { sentText } from '../../shared/events/passage.ts';
import { callsOf, textOf } from '../../shared/events/reply.ts';

const MAX_BAD_REPLIES = 4;
const MAX_REPEATS = 4;
const LONGEST_CYCLE = 3;
/** How many replies one answer may be spread over. */
const MAX_PIECES = 4;
const RAISE_LIMIT = 'raise its output limit or lower its reasoning effort in Settings';

export type Ending = Omit<BodyOf<'run-ended'>, 'type'>;
type Move = { kind: 'step' } | { kind: 'end'; ending: Ending } | { kind: 'pause'; reason: string };

/** Whether the last calls are a short cycle that keeps giving the same results. */
function isLooping(events: readonly LogEvent[]): boolean {
  const recent = events.filter(isEvent('result')).slice(-MAX_REPEATS * LONGEST_CYCLE);
  const calls = events.filter(isEvent('call'));
  const marks = recent.map(({ call, passages, image }) => {
    const made = calls.findLast((each) => each.call === call);
    return JSON.stringify([made?.tool, made?.input, passages.map(sentText), image]);
  });
  for (let cycle = 1; cycle <= LONGEST_CYCLE; cycle++) {
    const tail = marks.slice(-MAX_REPEATS * cycle);
    if (tail.length === MAX_REPEATS * cycle && tail.every((mark, index) => mark === tail[index % cycle])) return true;
  }
  return false;
}

function isBeyondRepair(events: readonly LogEvent[]): boolean {
  const results = events.filter(isEvent('result'));
  const invalid = new Set(results.filter(({ status }) => status === 'invalid').map(({ call }) => call));
  const replies = events.filter(isEvent('reply')).slice(-MAX_BAD_REPLIES);
  const bad = replies.filter(({ fault, parts }) => {
    const calls = callsOf(parts);
    return fault !== undefined || (calls.length > 0 && calls.every(({ id }) => invalid.has(id)));
  });
  return bad.length === MAX_BAD_REPLIES;
}

/** Whether the model has been told something that it had not seen when it last replied. */
export function hasNews(events: readonly LogEvent[]): boolean {
  const last = events.findLast(isEvent('reply'));
  const request = last && events[last.request - 1];
  const unseen = events.slice(request?.type === 'request' ? request.upTo : last?.seq);
  return unseen.some(({ type }) => type === 'message' || type === 'note');
}

export const isCutAnswer = ({ finish, parts, fault }: BodyOf<'reply'>): boolean =>
  finish === 'length' && !fault && callsOf(parts).length === 0;

/** The replies that the last one completes, and itself. */
function piecesOf(run: readonly LogEvent[]): BodyOf<'reply'>[] {
  const last = run.findLastIndex(isEvent('reply'));
  const before = run.findLastIndex(
    (event, index) => index < last && (event.type === 'message' || (event.type === 'reply' && !isCutAnswer(event))),
  );
  return run.slice(before + 1).filter(isEvent('reply'));
}

/** How the run ends with its last reply, if that is an answer or a refusal. */
function endingOf(last: BodyOf<'reply'>, run: readonly LogEvent[], isOutdated: boolean): Ending | undefined {
  if (callsOf(last.parts).length > 0) return undefined;
  const pieces = piecesOf(run);
  const answer = pieces
    .map(({ parts }) => textOf(parts))
    .join('')
    .trim();
  if (isCutAnswer(last) && pieces.length >= MAX_PIECES)
    return {
      status: 'failed',
      answer,
      reason: `The answer is cut off, though the model went on with it ${MAX_PIECES - 1} times: ${RAISE_LIMIT}.`,
    };
  if (isOutdated) return undefined;
  if (last.finish !== 'content-filter') return { status: 'done', answer };
  const words = last.raw?.trim().slice(-300);
  return {
    status: 'failed',
    reason: `The model or its provider refused to go on${words ? ` (“${words}”)` : ''}: reword the task, or try another model.`,
  };
}

/** What the loop does next, from the log alone. */
export function nextMove(events: readonly LogEvent[]): Move {
  const start = events.findLastIndex(isEvent('run-started'));
  const run = events.slice(start);
  const replies = run.filter(isEvent('reply'));
  const last = replies.at(-1);
  if (!last) return { kind: 'step' };

  const ending = endingOf(last, run, hasNews(events));
  if (ending) return { kind: 'end', ending };

  // When the user has had a say, the model gets a fresh chance.
  const sinceUser = run.slice(run.findLastIndex(({ type }) => type === 'message' || type === 'resumed') + 1);
  if (isBeyondRepair(sinceUser)) {
    const fix = last.finish === 'length' ? RAISE_LIMIT : 'try a model that is better at tool calls';
    const reason = `The model sent ${MAX_BAD_REPLIES} replies in a row that could not be used: ${fix}.`;
    return { kind: 'end', ending: { status: 'failed', reason } };
  }
  const { maxSteps = Number.POSITIVE_INFINITY, spendingCap } = run.find(isEvent('run-started')) ?? {};
  const spent = spendingCap ? run.reduce((sum, event) => sum + (('cost' in event && event.cost) || 0), 0) : 0;
  if (spendingCap && spent >= spendingCap) {
    const reason = `The task has cost ${Number(spent.toPrecision(3))}, which reaches its spending cap of ${spendingCap}.`;
    return { kind: 'end', ending: { status: 'stopped', reason } };
  }
  if (replies.length >= maxSteps) {
    return {
      kind: 'end',
      ending: { status: 'step-limit', reason: `The task reached its limit of ${maxSteps} steps.` },
    };
  }
  if (isLooping(sinceUser)) {
    return { kind: 'pause', reason: `The model has done the same thing ${MAX_REPEATS} times with the same result.` };
  }
  return { kind: 'step' };
}
