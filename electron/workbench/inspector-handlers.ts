import type { Handlers } from '../../shared/api/call.ts';
import type { CountedMessage, inspectorCalls } from '../../shared/api/inspector.ts';
import { isEvent } from '../../shared/events.ts';
import type { Message } from '../../shared/message.ts';
import { messagesOf } from '../context/messages.ts';
import { tokensOf, tokensOfTools } from '../context/tokens.ts';
import type { Workbench } from './workbench.ts';

const counted = (message: Message): CountedMessage => ({ ...message, tokens: tokensOf(message) });

export function inspectorHandlers({ parts: { store } }: Workbench): Handlers<typeof inspectorCalls> {
  return {
    'inspector.messages': ({ id, upTo, until }) => {
      const events = store.log(id).events.slice(0, upTo);
      const setup = events.findLast(isEvent('setup'));
      const tools = setup && !setup.model.textTools ? setup.tools : [];
      return {
        messages: messagesOf(events).map(counted),
        following: messagesOf(store.log(id).events.slice(0, until))
          .filter(({ seq, role }) => seq > upTo && role !== 'system')
          .map(counted),
        tools,
        toolTokens: tokensOfTools(tools),
        contextTokens: setup?.model.contextTokens ?? 0,
      };
    },
    'inspector.blob': ({ id, blob, as }) => store.log(id).blobs.get(blob).toString(as),
  };
}
