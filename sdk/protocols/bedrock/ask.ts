import {randomBytes} from 'node:crypto';
import {ByteReader, malformed} from '../../../protocol/bytes.ts';
import {parseCount, type ServerInfo, withoutAbsent} from '../../../protocol/server-info.ts';
import type {Conversation} from '../../query/conversation.ts';
import type {Answer} from '../../query/types.ts';
import {withoutFormatting} from '../minecraft/status.ts';

const PING = 0x01;
const PONG = 0x1c;
const MAGIC = Buffer.from('00ffff00fefefefefdfdfdfd12345678', 'hex');
const ID_BYTES = 8;

/** Asks Minecraft's Bedrock Edition with RakNet's unconnected ping. */
export function askBedrock(conversation: Conversation): Promise<Answer> {
  const nonce = randomBytes(8);
  const request = Buffer.concat([Buffer.of(PING), nonce, MAGIC, randomBytes(ID_BYTES)]);
  return conversation.attempt(() =>
    conversation.ask(request, (datagram) => {
      if (datagram[0] !== PONG || !nonce.equals(datagram.subarray(1, 1 + nonce.length))) return undefined;
      const reader = new ByteReader(datagram, 'big-endian', 1 + nonce.length);
      reader.bytes(ID_BYTES);
      if (!MAGIC.equals(reader.bytes(MAGIC.length))) throw malformed("it lacks RakNet's magic number");
      return {info: readInfo(reader.bytes(reader.u16()).toString())};
    }),
  );
}

/** The ports that follow the mode are ignored: the game is on the port that answered, also behind a router. */
function readInfo(text: string): ServerInfo {
  const [, Name, , Version, players, maxPlayers, , Map, Mode] = text.split(';').map(withoutFormatting);
  if (maxPlayers === undefined) throw malformed('it has too few fields');
  const counts = {Players: parseCount(players), MaxPlayers: parseCount(maxPlayers)};
  return withoutAbsent({Name, Game: 'minecraft-bedrock', Version, Map, Mode, ...counts});
}
