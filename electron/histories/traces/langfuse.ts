import { timeIn, usageIn } from '../facts.ts';
import { decoded, type Fields, fieldsOf, firstNumber, firstString, isFields, listOf } from '../loose.ts';
import { readBody } from '../read-body.ts';
import type { Reader } from '../reader.ts';
import { type Call, kindOf, readCalls } from './calls.ts';
import { callOfSpan } from './conventions.ts';

const isObservation = ({ type, traceId, trace_id }: Fields): boolean =>
  Boolean(traceId ?? trace_id) && /^(GENERATION|SPAN|AGENT|TOOL|CHAIN|EVENT)$/.test(firstString(type) ?? '');

/** A trace as the page downloads it or the API gives it, or a list of observations. */
function spansOf(entry: Fields): Fields[] {
  if (Array.isArray(entry.data)) return entry.data.filter(isFields).flatMap(spansOf);
  const { observations: own, ...trace } = fieldsOf(entry.trace ?? entry);
  if (isObservation(entry)) return [entry];
  const observations = listOf(entry.observations ?? own).filter(isFields);
  const isTrace = observations.some(isObservation) || (Array.isArray(own) && 'input' in trace);
  return isTrace ? [{ ...trace, traceId: trace.id }, ...observations] : [];
}

function callOf({ input, output, ...rest }: Fields): Call {
  const attributes = fieldsOf(fieldsOf(decoded(rest.metadata)).attributes);
  // Of an OpenInference span, Langfuse shows the raw arguments, and leaves the messages among the attributes.
  const hasMessages = 'llm.input_messages.0.message.role' in attributes || 'llm.prompts' in attributes;
  const span = hasMessages ? callOfSpan({ trace: undefined, attributes, events: [] }) : undefined;
  return {
    kind: kindOf(rest.type),
    trace: rest.traceId ?? rest.trace_id,
    name: rest.name,
    input: span && !readBody(fieldsOf(decoded(input))) ? span.input : input,
    tools: span?.tools,
    output,
    system: attributes['gen_ai.system_instructions'],
    facts: {
      at: timeIn(rest.startTime ?? rest.start_time ?? rest.timestamp),
      model: firstString(rest.model, rest.providedModelName),
      usage: usageIn(rest.usageDetails ?? rest.usage_details) ?? usageIn(rest.usage),
      cost: firstNumber(rest.totalCost, rest.calculatedTotalCost),
      isError: rest.level === 'ERROR' || undefined,
    },
    rest,
  };
}

export const langfuse: Reader = {
  claims: (entry) => spansOf(entry).length > 0,
  read: (entries) => readCalls(entries.flatMap(spansOf).map(callOf), 'langfuse'),
};
