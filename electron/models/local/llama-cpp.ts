import { z } from 'zod';
import { askServer, LOAD_SECONDS, type Offer, type ServerKind, USUAL_TOKENS } from './ask-server.ts';

const Listing = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      owned_by: z.literal('llamacpp'),
      /** Only a server that routes to several models has one. */
      status: z.object({ value: z.string() }).optional(),
    }),
  ),
});

const Properties = z.object({
  default_generation_settings: z.object({ n_ctx: z.number() }),
  modalities: z.object({ vision: z.boolean() }).optional(),
  chat_template: z.string().default(''),
  chat_template_caps: z.object({ supports_tools: z.boolean(), supports_tool_calls: z.boolean() }).partial().default({}),
});

/** What a model runs with. A router loads it in order to answer. */
export async function propertiesOf(
  root: string,
  model: string,
  options?: { key?: string; seconds?: number },
): Promise<Offer> {
  const told = await askServer(`${root}/props?${new URLSearchParams({ model })}`, Properties, options);
  // A template may list tools and yet have no form for a call. The server then passes a call on as plain words.
  const { supports_tools = told.chat_template.includes('tools'), supports_tool_calls = true } = told.chat_template_caps;
  return {
    model,
    contextTokens: told.default_generation_settings.n_ctx,
    vision: told.modalities?.vision ?? false,
    textTools: !(supports_tools && supports_tool_calls),
  };
}

export const llamaCpp: ServerKind = {
  async list(root) {
    const { data } = await askServer(`${root}/v1/models`, Listing);
    const unknown = { contextTokens: USUAL_TOKENS, vision: false, textTools: false, preparation: 'load' } as const;
    // Only its name tells an embedding model from one that chats.
    const chatting = data.filter(({ id }) => !/embed|rerank/i.test(id));
    return Promise.all(
      chatting.map(({ id, status }) =>
        status && status.value !== 'loaded' ? { ...unknown, model: id } : propertiesOf(root, id),
      ),
    );
  },

  prepare: (root, { model }) => propertiesOf(root, model, { seconds: LOAD_SECONDS }),
};
