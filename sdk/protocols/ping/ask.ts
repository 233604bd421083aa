import {isPong, PING} from '../../../protocol/ping.ts';
import type {Conversation} from '../../query/conversation.ts';
import type {Answer} from '../../query/types.ts';

export function askPing(conversation: Conversation): Promise<Answer> {
  return conversation.attempt(() =>
    conversation.ask(PING, (reply) => (isPong(reply) ? {info: {}} : undefined)),
  );
}
