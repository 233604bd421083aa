import {ByteWriter, malformed} from '../../../protocol/bytes.ts';
import {tooLarge} from '../../../protocol/reassembly.ts';
import type {Conversation} from '../../query/conversation.ts';
import {MAX_BYTES} from '../../query/limits.ts';
import type {Answer, QueryOptions} from '../../query/types.ts';
import {readStatus} from './status.ts';

/** The handshake, the status request and the status reply all have this packet ID. */
const PACKET_ID = 0;
/** By convention, a client that only wants the status gives this as its protocol version. */
const ANY_VERSION = -1;
const STATE_STATUS = 1;
const MAX_VAR_INT_BYTES = 5;

/** Asks Minecraft's Java Edition for what its own server list shows. */
export async function askMinecraft(conversation: Conversation, options: QueryOptions): Promise<Answer> {
  const {hostname, port} = conversation.server;
  const handshake = new ByteWriter('big-endian')
    .u8(PACKET_ID)
    .bytes(varInt(ANY_VERSION), withLength(Buffer.from(hostname)))
    .u16(port)
    .u8(STATE_STATUS)
    .finish();
  const request = Buffer.concat([withLength(handshake), withLength(Buffer.of(PACKET_ID))]);
  const {info, players} = await conversation.attempt(() =>
    conversation.ask(request, (received) => {
      const packet = readWithLength(received);
      if (!packet) return undefined;
      // Some modded servers put more data behind the JSON, in the same packet.
      const json = packet[0] === PACKET_ID && readWithLength(packet.subarray(1));
      if (!json) throw malformed('it holds no status');
      return readStatus(json.toString());
    }),
  );
  if (!options.players) return {info};
  if (players.length < (info.Players ?? 0))
    conversation.warnings.push(`The server listed ${players.length} of its ${info.Players} players.`);
  return {info, players};
}

/** A VarInt holds seven bits in each byte, lowest first. The top bit is set when more bytes follow. */
function varInt(value: number): Buffer {
  const rest = value >>> 7;
  return rest === 0 ? Buffer.of(value) : Buffer.concat([Buffer.of((value & 0x7f) | 0x80), varInt(rest)]);
}

/** Packets and strings both start with their length as a VarInt. */
function withLength(bytes: Buffer): Buffer {
  return Buffer.concat([varInt(bytes.length), bytes]);
}

/** Returns undefined until all of the packet or string is there. */
function readWithLength(bytes: Buffer): Buffer | undefined {
  let length = 0;
  for (const [index, byte] of bytes.entries()) {
    length += (byte & 0x7f) * 128 ** index;
    if (length > MAX_BYTES.tcp || index === MAX_VAR_INT_BYTES) throw tooLarge(MAX_BYTES.tcp);
    const end = index + 1 + length;
    if (byte < 0x80) return end <= bytes.length ? bytes.subarray(index + 1, end) : undefined;
  }
  return undefined;
}
