import {ByteWriter} from '../bytes.ts';

/** The first four bytes of a whole message; its type follows. */
export const WHOLE = 0xffff_ffff;
export const BODY_OFFSET = 5;

const REQUEST = {info: 0x54, players: 0x55, rules: 0x56, challenge: 0x57, ping: 0x69} as const;
export const REPLY = {
  info: 0x49,
  goldSrcInfo: 0x6d,
  players: 0x44,
  rules: 0x45,
  challenge: 0x41,
  ping: 0x6a,
} as const;

export interface A2sRequest {
  kind: keyof typeof REQUEST;
  challenge?: number;
}

const MAX_REQUEST_BYTES = 1400;
const NO_CHALLENGE = 0xffff_ffff;
const INFO_REQUEST = startMessage(REQUEST.info).terminatedText('Source Engine Query').finish();
const INFO_REQUEST_TEXT = INFO_REQUEST.toString('latin1');

/** GoldSrc's form, which is the shorter one. */
export const PING_REPLY = startMessage(REPLY.ping).terminatedText('').finish();

export function startMessage(type: number): ByteWriter {
  return new ByteWriter('little-endian').u32(WHOLE).u8(type);
}

/** Nothing for a datagram that is not a whole message. */
export function messageType(datagram: Buffer): number | undefined {
  return datagram.length >= BODY_OFFSET && datagram.readUInt32LE() === WHOLE ? datagram[4] : undefined;
}

export function encodeRequest({kind, challenge}: A2sRequest): Buffer {
  if (kind === 'info') return challenge === undefined ? INFO_REQUEST : append(INFO_REQUEST, challenge);
  return append(header(REQUEST[kind]), challenge ?? NO_CHALLENGE);
}

export function decodeRequest(datagram: Buffer): A2sRequest | undefined {
  if (datagram.length > MAX_REQUEST_BYTES) return undefined;
  switch (messageType(datagram)) {
    case REQUEST.info:
      if (datagram.toString('latin1', 0, INFO_REQUEST.length) !== INFO_REQUEST_TEXT) return undefined;
      return {kind: 'info', challenge: challengeAt(datagram, INFO_REQUEST.length)};
    case REQUEST.players:
      return listRequest('players', datagram);
    case REQUEST.rules:
      return listRequest('rules', datagram);
    case REQUEST.challenge:
      return {kind: 'challenge'};
    case REQUEST.ping:
      return {kind: 'ping'};
    default:
      return undefined;
  }
}

export function encodeChallenge(challenge: number): Buffer {
  return append(header(REPLY.challenge), challenge);
}

export function decodeChallenge(datagram: Buffer): number | undefined {
  const isChallenge = messageType(datagram) === REPLY.challenge && datagram.length >= BODY_OFFSET + 4;
  return isChallenge ? datagram.readUInt32LE(BODY_OFFSET) : undefined;
}

function listRequest(kind: 'players' | 'rules', datagram: Buffer): A2sRequest | undefined {
  return datagram.length < BODY_OFFSET + 4
    ? undefined
    : {kind, challenge: challengeAt(datagram, BODY_OFFSET)};
}

function challengeAt(datagram: Buffer, offset: number): number | undefined {
  const challenge = datagram.length < offset + 4 ? 0 : datagram.readUInt32LE(offset);
  return challenge === 0 || challenge === NO_CHALLENGE ? undefined : challenge;
}

function header(type: number): Uint8Array {
  return Uint8Array.of(0xff, 0xff, 0xff, 0xff, type);
}

function append(start: Uint8Array, challenge: number): Buffer {
  const message = Buffer.allocUnsafe(start.length + 4);
  message.set(start);
  message.writeUInt32LE(challenge, start.length);
  return message;
}
