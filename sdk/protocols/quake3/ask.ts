import {randomBytes} from 'node:crypto';
import {withoutAbsent} from '../../../protocol/server-info.ts';
import type {Conversation} from '../../query/conversation.ts';
import type {Answer, QueryOptions} from '../../query/types.ts';
import {decodeReply, encodeCommand, quake3ServerInfo} from './messages.ts';

export async function askQuake3(conversation: Conversation, options: QueryOptions): Promise<Answer> {
  const fetch = (command: string): Promise<NonNullable<ReturnType<typeof decodeReply>>> => {
    const challenge = randomBytes(5).toString('hex');
    return conversation.ask(encodeCommand(`${command} ${challenge}`), (datagram) => {
      const reply = decodeReply(datagram, options.encoding);
      if (reply?.values.challenge !== challenge) return undefined;
      delete reply.values.challenge;
      return reply;
    });
  };

  const {values} = await conversation.attempt(() => fetch('getinfo'));
  const status =
    options.players || options.rules
      ? await conversation.optional('players and rules', async () => {
          const reply = await fetch('getstatus');
          // DarkPlaces sends only the info again if its players do not fit in a datagram.
          return reply.command === 'statusResponse' ? reply : undefined;
        })
      : undefined;
  return withoutAbsent({
    info: quake3ServerInfo(values),
    players: options.players ? status?.players : undefined,
    rules: options.rules ? status?.values : undefined,
    quake3: values,
  });
}
