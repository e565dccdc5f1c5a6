import { z } from 'zod';
import { jsonAs } from '../../shared/text/parse-input.ts';

/** A 200 whose body is no stream of a model's reply: an error in JSON, or a web page. */
export class NotAStream extends Error {
  readonly body: string;

  constructor(body: string) {
    super('The reply is not a stream.');
    this.body = body;
  }
}

const Completion = z.looseObject({
  choices: z
    .array(z.looseObject({ message: z.looseObject({ tool_calls: z.array(z.looseObject({})).nullish() }) }))
    .min(1),
});

/** Some servers mislabel their stream, some ignore `stream: true`, and some report an error with status 200. */
export async function asStream(response: Response): Promise<Response> {
  if (!response.ok || response.headers.get('content-type')?.includes('event-stream')) return response;
  const body = await response.text();
  if (/^data:/m.test(body)) return new Response(body);
  const completion = jsonAs(Completion, body);
  if (!completion) throw new NotAStream(body);
  const choices = completion.choices.map(({ message, ...choice }) => ({
    finish_reason: 'stop',
    ...choice,
    delta: { ...message, tool_calls: message.tool_calls?.map((call, index) => ({ ...call, index })) },
  }));
  return new Response(`data: ${JSON.stringify({ ...completion, choices })}\n\ndata: [DONE]\n\n`);
}
