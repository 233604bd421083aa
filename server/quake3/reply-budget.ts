import ipaddr from 'ipaddr.js';
import {RateLimiter} from '../../common/rate-limiter.ts';
import {isIPv6} from '../../protocol/address.ts';
import {neighbourhoodOf} from '../../protocol/ip.ts';
import type {Settings} from '../settings/definitions.ts';

/** The IPv6 and UDP headers count too, or a flood of short replies would be nearly free. */
const HEADER_BYTES = 48;
/** A network may save up this long, so that its players can refresh several times in a row. */
const NETWORK_BURST_SECONDS = 16;

/** Limits the bytes of list replies, since a request's sender may be forged and the reply is far larger. */
export class ReplyBudget {
  readonly #perNetwork: RateLimiter;
  readonly #inAll: RateLimiter;

  constructor({networkBytesPerSecond, totalBytesPerSecond}: Omit<Settings['quake3'], 'listen'>) {
    const burst = networkBytesPerSecond * NETWORK_BURST_SECONDS;
    this.#perNetwork = new RateLimiter({perSecond: networkBytesPerSecond, burst});
    this.#inAll = new RateLimiter({perSecond: totalBytesPerSecond, burst: totalBytesPerSecond});
  }

  /**
   * Gives the whole reply, or nothing if a budget is used up. A refused request is neither worked on nor charged, so
   * a flood in the name of one network takes no more than that network's share of the total.
   */
  spend(ip: string, makeReply: () => Buffer[], nowMs = performance.now()): Buffer[] | undefined {
    const network = victimOf(ip);
    if (this.#perNetwork.take(network, nowMs, 0) > 0 || this.#inAll.take('', nowMs, 0) > 0) return undefined;
    const reply = makeReply();
    const bytes = reply.reduce((sum, {length}) => sum + length + HEADER_BYTES, 0);
    this.#perNetwork.take(network, nowMs, bytes);
    this.#inAll.take('', nowMs, bytes);
    return reply;
  }
}

/** The addresses of an IPv4 /24 or an IPv6 /56 usually share one line, which a flood to any of them would fill. */
function victimOf(ip: string): string {
  return isIPv6(ip) ? ipaddr.parse(ip).toByteArray().slice(0, 7).join() : neighbourhoodOf(ip);
}
