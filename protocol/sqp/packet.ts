import {ByteReader} from '../bytes.ts';
import type {Part} from '../reassembly.ts';

const CHALLENGE = 0;
const QUERY = 1;
const CHALLENGE_BYTES = 5;
const QUERY_BYTES = 8;
const RESPONSE_HEADER_BYTES = 11;

/** Most clients read one packet, into 1,472 bytes. */
export const MAX_PAYLOAD_BYTES = 1472 - RESPONSE_HEADER_BYTES;

export interface SqpQuery {
  token: number;
  version: number;
  /** The bits of `CHUNK`. */
  chunks: number;
}

/** A token of 0 asks for a challenge, and any other is one. */
export function encodeChallenge(token: number): Buffer {
  return start(CHALLENGE, token, CHALLENGE_BYTES);
}

export function decodeChallenge(datagram: Buffer): number | undefined {
  return datagram.length === CHALLENGE_BYTES && datagram[0] === CHALLENGE
    ? datagram.readUInt32BE(1)
    : undefined;
}

export function encodeQuery({token, version, chunks}: SqpQuery): Buffer {
  const datagram = start(QUERY, token, QUERY_BYTES);
  datagram.writeUInt16BE(version, 5);
  datagram.writeUInt8(chunks, 7);
  return datagram;
}

export function decodeQuery(datagram: Buffer): SqpQuery | undefined {
  if (datagram.length !== QUERY_BYTES || datagram[0] !== QUERY) return undefined;
  const reader = new ByteReader(datagram, 'big-endian', 1);
  return {token: reader.u32(), version: reader.u16(), chunks: reader.u8()};
}

/** The first and last packet of a response, in version 1. */
export function encodeResponse(token: number, payload: Buffer): Buffer {
  const datagram = start(QUERY, token, RESPONSE_HEADER_BYTES + payload.length);
  datagram.writeUInt16BE(1, 5);
  datagram.writeUInt16BE(payload.length, 9);
  datagram.set(payload, RESPONSE_HEADER_BYTES);
  return datagram;
}

/** One packet of the response to the query that carried `token`; nothing for any other datagram. */
export function decodeResponse(datagram: Buffer, token: number): Part | undefined {
  if (datagram.length < RESPONSE_HEADER_BYTES || datagram[0] !== QUERY) return undefined;
  if (datagram.readUInt32BE(1) !== token) return undefined;
  // The version is skipped: servers disagree on it.
  const reader = new ByteReader(datagram, 'big-endian', 7);
  return {replyId: token, index: reader.u8(), count: reader.u8() + 1, data: reader.bytes(reader.u16())};
}

function start(type: number, token: number, length: number): Buffer {
  const datagram = Buffer.allocUnsafe(length).fill(0);
  datagram.writeUInt8(type, 0);
  datagram.writeUInt32BE(token, 1);
  return datagram;
}
