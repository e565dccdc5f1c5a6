import { z } from 'zod';
import { LogEvent } from '../events/events.ts';
import { Facets, MessageFacts } from '../events/history-events.ts';
import { Message } from '../events/message.ts';
import { Flaw } from '../events/message-part.ts';
import { MarkKind, Passage, Zone } from '../events/passage.ts';
import { ToolDefinition, Usage } from '../events/reply.ts';
import { Breakdown, CacheMiss, Loss, MapCell, PrefixBreak, Report } from './analysis.ts';
import { call, Id } from './call.ts';
import { ExportPreview, Redactions } from './sharing.ts';

/** The messages that a log gives up to the event `upTo`, and those that the events until `until` add. An imported list needs neither. */
export const View = z.object({ id: z.string(), upTo: z.number().optional(), until: z.number().optional() });
export type View = z.infer<typeof View>;

export const Outline = Facets.extend({
  count: z.number(),
  /** How many of them stand before the reply, and how many of those compaction had dropped. */
  sent: z.number(),
  dropped: z.number(),
  /** An estimate of what was sent. */
  tokens: z.number().optional(),
  tools: z.array(ToolDefinition),
  toolTokens: z.number(),
  model: z.string().optional(),
  contextTokens: z.number().optional(),
  /** As JSON, whatever else an imported file held. */
  rest: z.string().optional(),
  warnings: z.array(z.string()).optional(),
});
export type Outline = z.infer<typeof Outline>;

/** `schema` holds JSON. */
export const MarkedTool = z.object({ name: z.string(), description: Passage, schema: Passage });
export type MarkedTool = z.infer<typeof MarkedTool>;

export const Row = Message.extend({
  ...MessageFacts.shape,
  /** The step whose request was the first without it, or with less of it. */
  cutAtStep: z.number().optional(),
  tokens: z.number(),
  flaws: z.array(Flaw).optional(),
  /** How many characters were left out of `parts` for being past the limit. */
  more: z.number(),
  /** Of the whole message. */
  marks: z.partialRecord(MarkKind, z.number()),
});
export type Row = z.infer<typeof Row>;

export const Filter = z
  .object({
    text: z.string().max(500),
    zone: Zone,
    mark: z.enum(['any', ...MarkKind.options, ...Flaw.shape.kind.options]),
    source: z.string(),
    tool: z.string(),
    seqs: z.array(z.number()),
  })
  .partial();
export type Filter = z.infer<typeof Filter>;

export const Comparison = z.object({
  /** Estimates: of the messages that both requests start with, and of the later request. */
  sharedTokens: z.number(),
  tokens: z.number(),
  /** The first difference, unless the later request starts with the whole of the earlier. */
  broke: PrefixBreak.optional(),
  changes: z.array(
    z.object({
      label: z.string(),
      /** A run of so many messages that did not change. */
      same: z.number().optional(),
      was: z.string().optional(),
      now: z.string().optional(),
      tokens: z.number(),
    }),
  ),
});
export type Comparison = z.infer<typeof Comparison>;

export const WhatIf = View.extend({
  /** New texts, by "position.part". */
  edits: z.record(z.string(), z.string()),
  omitted: z.array(z.number()),
  /** The user's words that a compaction lost. They are sent as a message after the system prompt. */
  putBack: z.string().optional(),
  rules: z.enum(['as-sent', 'current', 'strict', 'off']),
  /** The id of a model in the settings. */
  model: z.string(),
});
export type WhatIf = z.infer<typeof WhatIf>;

export const WhatIfReply = z.object({ before: z.string(), now: z.string(), usage: Usage, ms: z.number() });
export type WhatIfReply = z.infer<typeof WhatIfReply>;

export const inspectorCalls = {
  'inspector.outline': call(View, Outline),
  /** `limit` is in characters a message. */
  'inspector.rows': call(View.extend({ positions: z.array(z.number()), limit: z.number().optional() }), z.array(Row)),
  /** The positions of the messages that pass. */
  'inspector.find': call(View.extend({ filter: Filter }), z.array(z.number())),
  /** The position of each event's message, or null where the view has none. */
  'inspector.positions': call(View.extend({ seqs: z.array(z.number()) }), z.array(z.number().nullable())),
  'inspector.compare': call(z.object({ earlier: View, later: View }), Comparison),
  'inspector.tools': call(View, z.array(MarkedTool)),
  'inspector.report': call(Id, Report),
  /** With `before`, of an import's prompt before the message with that `seq`. */
  'inspector.breakdown': call(View.extend({ before: z.number().optional() }), Breakdown),
  'inspector.minimap': call(View, z.array(MapCell)),
  'inspector.loss': call(Id.extend({ seq: z.number() }), Loss),
  'inspector.misses': call(Id, z.array(CacheMiss)),
  /** The positions of the messages that a what-if sends. */
  'inspector.prompt': call(View, z.array(z.number())),
  /** The text of each part of one message, as a what-if would send it. */
  'inspector.revised': call(
    WhatIf.pick({ edits: true, rules: true }).extend({ ...View.shape, position: z.number() }),
    z.array(z.string()),
  ),
  'inspector.whatIf': call(WhatIf, WhatIfReply),
  /** Ends the what-if under way. */
  'inspector.cancel': call(z.void(), z.void()),
  'inspector.blob': call(Id.extend({ blob: z.string(), as: z.enum(['utf8', 'base64']) }), z.string()),
  /** Subagents' conversations, each with the model's call that started it. */
  'inspector.children': call(Id, z.array(Id.extend({ title: z.string(), call: z.string() }))),
  /** Of an imported list, only the first. */
  'inspector.events': call(Id.extend({ after: z.number() }), z.array(LogEvent)),
  'export.preview': call(Id.extend({ redactions: Redactions }), ExportPreview),
  'export.write': call(Id.extend({ as: z.enum(['json', 'html']), redactions: Redactions }), z.string()),
};
