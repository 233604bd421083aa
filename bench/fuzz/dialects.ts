// Reply formats that other servers use, but that our own query host never writes.
import {gunzipSync, gzipSync} from 'node:zlib';
import {messageType, REPLY, startMessage} from '../../protocol/a2s/messages.ts';
import {isSplit} from '../../protocol/a2s/split.ts';
import {ByteWriter, slices} from '../../protocol/bytes.ts';
import {decodePacket, encodeFragments, FLAG, TYPE} from '../../protocol/dqp/packet.ts';

/** The length, checksum and bzip2 of a reply with two rules. */
const COMPRESSED_RULES = Buffer.from(
  'JAAAAEyjBsNCWmgxMUFZJlNZbB0qZAAAEk+A0ABgQAIAAACipl0gAACgADFMJpoDTEIQPSAMI5RWtkoiHC7ZY6AnnJqB4BYcx8XckU4UJBsHSpkA',
  'base64',
);

const GOLDSRC_INFO = ['127.0.0.1:27015', 'Dockside', 'crossfire', 'valve', 'Half-Life']
  .reduce((message, text) => message.terminatedText(text), startMessage(REPLY.goldSrcInfo))
  .bytes(Buffer.from('\x03\x10\x2fdl\x00\x01link\0download\0\0\x01\0\0\0\x02\0\0\0\x01\x00\x01\x02'))
  .finish();

function split(message, id, writeNumbers) {
  return slices(message, Math.ceil(message.length / 3)).map((data, index, {length}) =>
    writeNumbers(new ByteWriter('little-endian').u32(0xffff_fffe).u32(id), index, length)
      .bytes(data)
      .finish(),
  );
}

const sourceNumbers = (writer, index, count) => writer.u8(count).u8(index);
const goldSrcNumbers = (writer, index, count) => writer.u8((index << 4) | count);

function a2s(replies, {random}) {
  const [first] = replies;
  if (!first || messageType(first) === REPLY.challenge || random.chance(0.5)) return replies;
  if (isSplit(first)) return split(COMPRESSED_RULES, 0x8000_0001, sourceNumbers);
  if (messageType(first) === REPLY.info && random.chance(0.5)) return [GOLDSRC_INFO];
  return split(first, 1, random.pick([sourceNumbers, goldSrcNumbers]));
}

/** A mutated datagram would seldom pass gzip's checksum, so this mutates the JSON before it is compressed. */
function dqp(replies, {random, mutate}) {
  const packets = replies.map(decodePacket);
  if (packets[0]?.type !== TYPE.result || random.chance(0.3)) return replies;
  const joined = Buffer.concat(packets.map(({payload}) => payload));
  const json = mutate.json(String(packets[0].flags & FLAG.gzip ? gunzipSync(joined) : joined));
  const flags = random.pick([0, FLAG.gzip]);
  return encodeFragments({...packets[0], flags, fragmentCount: 1, payload: flags ? gzipSync(json) : json});
}

function sqp(replies, {random}) {
  const [first] = replies;
  if (!(first?.length > 20) || random.chance(0.7)) return replies;
  return slices(first.subarray(11), 100).map((data, index, {length}) =>
    new ByteWriter('big-endian')
      .bytes(first.subarray(0, 7))
      .u8(index)
      .u8(length - 1)
      .u16(data.length)
      .bytes(data)
      .finish(),
  );
}

export const DIALECTS = {a2s, dqp, sqp};
