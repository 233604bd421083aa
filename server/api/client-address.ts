import type {IncomingMessage} from 'node:http';
import type {Socket} from 'node:net';
import {splitHostPort} from '../../protocol/address.ts';
import {inRanges, normalizeIP} from '../../protocol/ip.ts';
import {Refusal} from '../../protocol/reply.ts';
import type {Settings} from '../settings/definitions.ts';

const FORWARDED_FOR = 'X-Forwarded-For';
/** The headers that are read from a trusted proxy, unless `[SERVER] proxyHeader` picks one. */
export const USUAL_PROXY_HEADERS = ['X-Real-IP', FORWARDED_FOR] as const;

type ProxySettings = Pick<Settings['server'], 'trustedProxies' | 'proxyHeader'>;

interface Peer {
  ip: string;
  isTrusted: boolean;
}

/** Tells whom a request is from: the TCP peer, or the client that a trusted proxy names in a header. */
export class ClientAddresses {
  readonly #trustedProxies: ProxySettings['trustedProxies'];
  readonly #headers: readonly string[];
  readonly #peers = new WeakMap<Socket, Peer>();

  constructor({trustedProxies, proxyHeader}: ProxySettings) {
    this.#trustedProxies = trustedProxies;
    this.#headers = proxyHeader === null ? USUAL_PROXY_HEADERS : [proxyHeader];
  }

  of(request: IncomingMessage): string {
    const ip = this.#clientOf(request);
    // This header is never believed unless a setting names it, but it shows that `ip` is only Cloudflare's.
    const behindCloudflare = request.headers['cf-connecting-ip']?.toString();
    if (behindCloudflare === undefined || normalizeIP(behindCloudflare) === ip) return ip;
    throw new Refusal(
      'invalid_request',
      `CF-Connecting-IP says that ${ip} is a CDN's address and not the client's. The master's operator must ` +
        'name the CDN in [NGINX] cdnRanges, or without nginx, in [SERVER] trustedProxies and proxyHeader.',
    );
  }

  #clientOf(request: IncomingMessage): string {
    const peer = this.#peers.get(request.socket) ?? this.#identifyPeer(request.socket);
    if (!peer.isTrusted) return peer.ip;
    const [ip = peer.ip, other = ip] = this.#headers.flatMap((name) => this.#addressIn(request, name) ?? []);
    // Most proxies set one header and pass the client's own copy of the other on, so one of the two is forged.
    if (ip !== other) {
      throw new Refusal(
        'invalid_request',
        `${this.#headers.join(' and ')} name different addresses. Send neither header. ` +
          "If the master's own proxies set them, its operator must pick one in [SERVER] proxyHeader.",
      );
    }
    return ip;
  }

  #addressIn({headers}: IncomingMessage, name: string): string | undefined {
    const value = headers[name.toLowerCase()]?.toString();
    if (value === undefined) return undefined;
    const isList = name.toLowerCase() === FORWARDED_FOR.toLowerCase();
    const hops = (isList ? value.split(',') : [value]).map(readHop);
    // Each proxy appends its own peer. Whatever stands before the last untrusted hop is that client's own claim.
    const index = hops.findLastIndex((hop) => hop === undefined || !inRanges(hop, this.#trustedProxies));
    const ip = hops[Math.max(index, 0)];
    if (ip !== undefined) return ip;
    throw new Refusal(
      'invalid_request',
      `${name} must be ${isList ? 'a list of IP addresses' : 'one IP address'}.`,
    );
  }

  #identifyPeer(socket: Socket): Peer {
    const ip = normalizeIP(socket.remoteAddress ?? '');
    if (ip === undefined)
      throw new Refusal('address_not_allowed', 'An address with a zone cannot be listed.');
    const peer = {ip, isTrusted: inRanges(ip, this.#trustedProxies)};
    this.#peers.set(socket, peer);
    return peer;
  }
}

/** Some load balancers write the client's port after its address. */
function readHop(written: string): string | undefined {
  const text = written.trim();
  return normalizeIP(text) ?? normalizeIP(splitHostPort(text)?.host ?? '');
}
