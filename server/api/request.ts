import type {IncomingMessage} from 'node:http';
import type {Socket} from 'node:net';
import getRawBody from 'raw-body';
import {MAX_HEARTBEAT_BYTES} from '../../protocol/fields.ts';
import {inRanges, type IPRange, normalizeIP} from '../../protocol/ip.ts';
import {Refusal} from '../../protocol/reply.ts';
import {REFUSALS} from './refusals.ts';

/** Tells whom a request is from: the TCP peer, or the `X-Real-IP` of a trusted one. */
export class ClientAddresses {
  readonly #trustedProxies: IPRange[];
  readonly #peers = new WeakMap<Socket, {ip: string; isTrusted: boolean}>();

  constructor(trustedProxies: IPRange[]) {
    this.#trustedProxies = trustedProxies;
  }

  of({socket, headers}: IncomingMessage): string {
    const peer = this.#peers.get(socket) ?? this.#identifyPeer(socket);
    const claimed = headers['x-real-ip'];
    if (!peer.isTrusted || claimed === undefined) return peer.ip;
    const ip = normalizeIP(String(claimed));
    if (ip === undefined) throw new Refusal('invalid_request', 'X-Real-IP must be one IP address.');
    return ip;
  }

  #identifyPeer(socket: Socket): {ip: string; isTrusted: boolean} {
    const ip = normalizeIP(socket.remoteAddress ?? '');
    if (ip === undefined)
      throw new Refusal('address_not_allowed', 'An address with a zone cannot be listed.');
    const peer = {ip, isTrusted: inRanges(ip, this.#trustedProxies)};
    this.#peers.set(socket, peer);
    return peer;
  }
}

/** Only so many large bodies are read at once, or slow clients could hold a megabyte on every connection. */
const MAX_LARGE_BODIES = 64;
const LARGE_BODY_BYTES = 2 * MAX_HEARTBEAT_BYTES;
const largeBodies = new Set<IncomingMessage>();

/** Returns the most bytes that reading the body can give. */
export function bodyBytesOf({headers}: IncomingMessage, maxBytes: number): number {
  return Math.min(maxBytes, Number(headers['content-length'] ?? Infinity));
}

export async function readBody(request: IncomingMessage, maxBytes = MAX_HEARTBEAT_BYTES): Promise<Buffer> {
  const isLarge = bodyBytesOf(request, maxBytes) > LARGE_BODY_BYTES;
  if (isLarge && largeBodies.size >= MAX_LARGE_BODIES) throw REFUSALS.unavailable;
  if (isLarge) largeBodies.add(request);
  try {
    return await getRawBody(request, {limit: maxBytes, length: request.headers['content-length']});
  } catch (error) {
    throw (error as getRawBody.RawBodyError).status === 413 ? REFUSALS.tooLarge : REFUSALS.malformed;
  } finally {
    largeBodies.delete(request);
  }
}
