import type {Conversation} from '../../query/conversation.ts';
import type {Answer} from '../../query/types.ts';

/** Sends nothing: a server counts as up when it accepts the connection. */
export function askTcp(conversation: Conversation): Promise<Answer> {
  return conversation.attempt(() => conversation.ask(Buffer.alloc(0), () => ({info: {}})));
}
