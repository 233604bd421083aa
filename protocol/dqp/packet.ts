import {slices} from '../bytes.ts';

export const TYPE = {
  query: 0x01,
  challengeRequest: 0x02,
  ping: 0x03,
  result: 0x81,
  challenge: 0x82,
  error: 0x83,
  pong: 0x84,
} as const;

export const FLAG = {gzip: 0x01, fragmented: 0x02, acceptGzip: 0x04} as const;

const MAGIC = Buffer.from('DQP1').readUInt32LE();
const HEADER_BYTES = 26;
const NOTHING = Buffer.alloc(0);

export const FRAGMENT_BYTES = 1200 - HEADER_BYTES;
export const MAX_FRAGMENTS = 16;
export const MAX_PAYLOAD_BYTES = MAX_FRAGMENTS * FRAGMENT_BYTES;
export const MAX_REQUEST_BYTES = 1024;

export interface DqpPacket {
  type: number;
  flags: number;
  transactionId: number;
  responseId: number;
  fragmentCount: number;
  fragmentIndex: number;
  cookie: bigint;
  payload: Buffer;
}

type PacketFields = Pick<DqpPacket, 'type' | 'transactionId'> & Partial<DqpPacket>;

export function encodePacket(packet: PacketFields): Buffer {
  const {payload = NOTHING} = packet;
  const datagram = Buffer.allocUnsafe(HEADER_BYTES + payload.length);
  datagram.writeUInt32LE(MAGIC, 0);
  datagram.writeUInt8(packet.type, 4);
  datagram.writeUInt8(packet.flags ?? 0, 5);
  datagram.writeUInt32LE(packet.transactionId, 6);
  datagram.writeUInt32LE(packet.responseId ?? 0, 10);
  datagram.writeUInt16LE(packet.fragmentCount ?? 1, 14);
  datagram.writeUInt16LE(packet.fragmentIndex ?? 0, 16);
  datagram.writeBigUInt64LE(packet.cookie ?? 0n, 18);
  datagram.set(payload, HEADER_BYTES);
  return datagram;
}

/** Returns undefined for a datagram that is not DQP. */
export function decodePacket(datagram: Buffer): DqpPacket | undefined {
  if (datagram.length < HEADER_BYTES || datagram.readUInt32LE(0) !== MAGIC) return undefined;
  return {
    type: datagram.readUInt8(4),
    flags: datagram.readUInt8(5),
    transactionId: datagram.readUInt32LE(6),
    responseId: datagram.readUInt32LE(10),
    fragmentCount: datagram.readUInt16LE(14),
    fragmentIndex: datagram.readUInt16LE(16),
    cookie: datagram.readBigUInt64LE(18),
    payload: datagram.subarray(HEADER_BYTES),
  };
}

/** The datagrams for a payload of at most `MAX_PAYLOAD_BYTES`. */
export function encodeFragments(packet: PacketFields & {payload: Buffer}): Buffer[] {
  if (packet.payload.length <= FRAGMENT_BYTES) return [encodePacket(packet)];
  const flags = (packet.flags ?? 0) | FLAG.fragmented;
  return slices(packet.payload, FRAGMENT_BYTES).map((payload, fragmentIndex, {length: fragmentCount}) =>
    encodePacket({...packet, flags, payload, fragmentIndex, fragmentCount}),
  );
}
