import {RecentMap} from './recent-map.ts';

export interface RateLimit {
  perSecond: number;
  burst: number;
  /** How many keys are tracked at most. Default: 65,536. */
  maxKeys?: number;
}

/** A token bucket for each key, in bounded memory. A key that keeps asking is never forgotten, even when refused. */
export class RateLimiter {
  readonly #tokenMs: number;
  readonly #slackMs: number;
  /** Each bucket is stored as the time at which it will be full again. */
  readonly #fullAtMs: RecentMap<number>;

  constructor({perSecond, burst, maxKeys = 65_536}: RateLimit) {
    this.#tokenMs = 1000 / perSecond;
    this.#slackMs = (burst - 1) * this.#tokenMs;
    this.#fullAtMs = new RecentMap(maxKeys);
  }

  get size(): number {
    return this.#fullAtMs.size;
  }

  /**
   * Takes tokens and returns 0, or returns the milliseconds until there is a token. One token is enough for any
   * `cost`: the rest is owed, and later callers wait for it.
   */
  take(key: string, nowMs: number = performance.now(), cost = 1): number {
    const fullAtMs = Math.max(nowMs, this.#fullAtMs.get(key) ?? 0);
    const waitMs = fullAtMs - this.#slackMs - nowMs;
    // The margin absorbs rounding in the sums.
    const allowed = waitMs < 0.001;
    this.#fullAtMs.set(key, allowed ? fullAtMs + cost * this.#tokenMs : fullAtMs);
    return allowed ? 0 : waitMs;
  }

  /** Gives back one token that `take` took. */
  refund(key: string): void {
    this.#fullAtMs.set(key, (this.#fullAtMs.get(key) ?? 0) - this.#tokenMs);
  }
}
