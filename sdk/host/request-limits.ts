import {createHmac, createSecretKey, randomBytes} from 'node:crypto';
import {type RateLimit, RateLimiter} from '../../common/rate-limiter.ts';
import type {Endpoint} from '../../protocol/address.ts';
import {networkOf} from '../../protocol/ip.ts';

const COOKIE_PERIOD_MS = 30_000;
const MAX_REMEMBERED_COOKIES = 1024;
const DEFAULT_RATE_LIMIT = {perSecond: 10, burst: 50, maxKeys: 16_384};

/** A client that returns its cookie has proved that it receives what is sent to its address and port. */
export class Cookies<Cookie> {
  readonly #key = createSecretKey(randomBytes(32));
  readonly #fromDigest: (digest: Buffer) => Cookie;
  /** A client asks several times in a row, and computing its HMAC each time would add 30% to a reply's cost. */
  readonly #recent = new Map<string, Cookie>();

  constructor(fromDigest: (digest: Buffer) => Cookie) {
    this.#fromDigest = fromDigest;
  }

  issue({ip, port}: Endpoint, nowMs: number = performance.now()): Cookie {
    const message = `${ip}|${port}|${Math.floor(nowMs / COOKIE_PERIOD_MS)}`;
    let cookie = this.#recent.get(message);
    if (cookie === undefined) {
      if (this.#recent.size === MAX_REMEMBERED_COOKIES) this.#recent.clear();
      cookie = this.#fromDigest(createHmac('sha256', this.#key).update(message).digest());
      this.#recent.set(message, cookie);
    }
    return cookie;
  }

  /** A cookie lasts for the rest of its period and all of the next. */
  accepts(peer: Endpoint, cookie: Cookie | undefined, nowMs: number = performance.now()): boolean {
    if (!cookie) return false;
    return cookie === this.issue(peer, nowMs) || cookie === this.issue(peer, nowMs - COOKIE_PERIOD_MS);
  }
}

/** For A2S and SQP, whose clients take all zeros and all ones to mean "none". */
export function fourByteCookies(): Cookies<number> {
  return new Cookies((digest) => digest.readUInt32LE() >>> 1 || 1);
}

/**
 * Decides who gets a reply. Anyone can forge a sender, so requests without a cookie are counted separately, and
 * by port. Otherwise a few forged datagrams a second would silence this server towards a master's checker.
 */
export class RequestLimits {
  readonly #withCookie: RateLimiter;
  readonly #withoutCookie: RateLimiter;

  constructor(rateLimit?: RateLimit) {
    this.#withCookie = new RateLimiter({...DEFAULT_RATE_LIMIT, ...rateLimit});
    this.#withoutCookie = new RateLimiter({...DEFAULT_RATE_LIMIT, ...rateLimit});
  }

  allowsWithCookie(ip: string): boolean {
    return this.#withCookie.take(limitKey(ip)) === 0;
  }

  /** For a reply that is no larger than its request. */
  allowsWithoutCookie({ip, port}: Endpoint): boolean {
    return this.#withoutCookie.take(`${port} ${ip}`) === 0;
  }

  /** For A2S's two deprecated requests, whose shortest replies are a few bytes larger. */
  allowsDeprecated(ip: string): boolean {
    return this.#withoutCookie.take(limitKey(ip)) === 0;
  }
}

/** All link-local peers share one /64, and their zone is no part of an address. */
export function limitKey(ip: string): string {
  return ip.includes('%') ? ip : networkOf(ip);
}
