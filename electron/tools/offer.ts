import { z } from 'zod';
import type { Mode } from '../../shared/events/effect.ts';
import type { ModelFacts } from '../../shared/events/events.ts';
import { ToolDefinition } from '../../shared/events/reply.ts';
import type { Tool } from './tool.ts';

const SMALL_WINDOW = 24_000;

function definitionOf({ name, description, input, schema: given }: Tool): ToolDefinition {
  if (given) return { name, description, schema: given };
  const { $schema: _dialect, ...schema } = z.toJSONSchema(input, {
    io: 'input',
    // zod gives every integer these bounds, which cost tokens and say nothing.
    override: ({ jsonSchema }) => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return ToolDefinition.parse({ name, description, schema });
}

/** The tools that a model is told of. */
export function offer(tools: readonly Tool[], mode: Mode, model: ModelFacts): ToolDefinition[] {
  const isSmall = model.contextTokens < SMALL_WINDOW;
  return tools
    .filter(({ writes }) => mode === 'act' || !writes)
    .filter(({ needsVision }) => model.vision || !needsVision)
    .filter(({ essential }) => essential || !isSmall)
    .map((tool) => definitionOf(isSmall ? { ...tool, ...tool.brief } : tool));
}

/** How many characters of a page one result may hold: about a quarter of the window. */
export const pageBudgetOf = ({ contextTokens }: Pick<ModelFacts, 'contextTokens'>): number =>
  Math.min(100_000, Math.round(contextTokens * 0.8));
