import {ByteWriter} from '../bytes.ts';

/** A message that is not split starts with these four bytes, followed by its type. */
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

interface A2sRequest {
  kind: keyof typeof REQUEST;
  challenge?: number;
}

const MAX_REQUEST_BYTES = 1400;
const NO_CHALLENGE = 0xffff_ffff;
const infoRequest = (): ByteWriter => startMessage(REQUEST.info).terminatedText('Source Engine Query');
const INFO_REQUEST = infoRequest().finish();

/** This is GoldSrc's form of the reply, which is shorter than Source's. */
export const PING_REPLY = startMessage(REPLY.ping).terminatedText('').finish();

export function startMessage(type: number): ByteWriter {
  return new ByteWriter('little-endian').u32(WHOLE).u8(type);
}

/** Returns undefined for a datagram that is not a whole message. */
export function messageType(datagram: Buffer): number | undefined {
  return datagram.length >= BODY_OFFSET && datagram.readUInt32LE() === WHOLE ? datagram[4] : undefined;
}

export function encodeRequest({kind, challenge}: A2sRequest): Buffer {
  if (kind !== 'info')
    return startMessage(REQUEST[kind])
      .u32(challenge ?? NO_CHALLENGE)
      .finish();
  return challenge === undefined ? INFO_REQUEST : infoRequest().u32(challenge).finish();
}

export function decodeRequest(datagram: Buffer): A2sRequest | undefined {
  if (datagram.length > MAX_REQUEST_BYTES) return undefined;
  switch (messageType(datagram)) {
    case REQUEST.info:
      if (!INFO_REQUEST.equals(datagram.subarray(0, INFO_REQUEST.length))) return undefined;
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
  return startMessage(REPLY.challenge).u32(challenge).finish();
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
