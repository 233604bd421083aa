import {gzipSync} from 'node:zlib';
import {type DqpError, type DqpRequest, parseRequest} from '../../../protocol/dqp/body.ts';
import {
  decodePacket,
  type DqpPacket,
  encodeFragments,
  encodePacket,
  FLAG,
  FRAGMENT_BYTES,
  MAX_PAYLOAD_BYTES,
  MAX_REQUEST_BYTES,
  TYPE,
} from '../../../protocol/dqp/packet.ts';
import {Cookies} from '../../host/request-limits.ts';
import {type Responder, type ResponderContext, SILENCE} from '../../host/responder.ts';

const REQUEST_TYPES: number[] = [TYPE.query, TYPE.challengeRequest, TYPE.ping];
const INFO_REQUEST: DqpRequest = {sections: ['info']};

export function dqpResponder({limits, dqpBody}: ResponderContext): Responder {
  // Godot's integers are signed, so the top bit stays clear.
  const cookies = new Cookies((digest) => digest.readBigUInt64LE() >> 1n || 1n);
  let responseId = 0;

  function result(request: DqpPacket): Buffer[] {
    const {transactionId, cookie} = request;
    const body = dqpBody(parseRequest(request.payload.toString()) ?? INFO_REQUEST);
    const plain = (body.bytes ??= Buffer.from(body.text));
    const tryGzip = request.flags & FLAG.acceptGzip && plain.length > FRAGMENT_BYTES;
    const gzip = tryGzip ? (body.gzip ??= gzipSync(plain)) : plain;
    const payload = gzip.length < plain.length ? gzip : plain;
    if (payload.length > MAX_PAYLOAD_BYTES) {
      return [encodePacket({type: TYPE.error, transactionId, payload: overQuota(payload.length)})];
    }
    responseId = (responseId + 1) >>> 0;
    const flags = payload === plain ? 0 : FLAG.gzip;
    return encodeFragments({type: TYPE.result, flags, transactionId, responseId, cookie, payload});
  }

  return (datagram, peer) => {
    const packet = decodePacket(datagram);
    if (!packet) return undefined;
    const {type, flags, transactionId} = packet;
    const isRequest = REQUEST_TYPES.includes(type) && !(flags & FLAG.gzip) && packet.fragmentCount === 1;
    if (!isRequest || datagram.length > MAX_REQUEST_BYTES) return SILENCE;
    if (type === TYPE.query && cookies.accepts(peer, packet.cookie)) {
      return limits.allowsWithCookie(peer.ip) ? result(packet) : SILENCE;
    }
    if (!limits.allowsWithoutCookie(peer)) return SILENCE;
    if (type === TYPE.ping) return [encodePacket({type: TYPE.pong, transactionId})];
    return [encodePacket({type: TYPE.challenge, transactionId, cookie: cookies.issue(peer)})];
  };
}

function overQuota(bytes: number): Buffer {
  const error = `${bytes} bytes is over ${MAX_PAYLOAD_BYTES}: ask for fewer sections`;
  return Buffer.from(JSON.stringify({code: 'quota', error} satisfies DqpError));
}
