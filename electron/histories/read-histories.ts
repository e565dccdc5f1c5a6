import { BadInput } from '../../shared/problem.ts';
import { fieldsOf, listOf } from './loose.ts';
import { readBody } from './read-body.ts';
import { isMessage } from './read-messages.ts';
import { isPiEntry, readPi } from './read-pi.ts';
import { readSpans, spansIn } from './read-spans.ts';
import type { History } from './turn.ts';

/** The histories in a file's JSON values, whose format is told from their shape. */
export function readHistories(values: unknown[], name: string): History[] {
  const entries = values.length === 1 ? listOf(values[0]) : values;
  if (entries.map(fieldsOf).some(isPiEntry)) {
    const history = readPi(entries.map(fieldsOf));
    if (history.turns.length === 0) throw new BadInput(`${name} is a session of pi, but holds no message.`);
    return [history];
  }
  const spans = spansIn(entries);
  if (spans.length > 0) {
    const histories = readSpans(spans);
    if (histories.length > 0) return histories;
    throw new BadInput(`${name} has GenAI spans, but no messages in them: have the tracer capture message content.`);
  }
  const bodies = entries.some(isMessage) ? [entries] : entries;
  const histories = bodies.map((body) => readBody(Array.isArray(body) ? { messages: body } : fieldsOf(body)));
  const fault = histories.indexOf(undefined);
  if (fault === -1 && histories.length > 0) return histories.filter((history) => history !== undefined);
  const place = histories.some(Boolean) ? `entry ${fault + 1}` : 'its top level';
  throw new BadInput(
    `${name} is no history: ${place} has no messages, nor a field such as "messages", "input" or "contents" with any.`,
  );
}
