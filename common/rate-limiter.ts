export interface RateLimit {
  perSecond: number;
  burst: number;
  /** How many keys are tracked at most. Default: 65,536. */
  maxKeys?: number;
}

/**
 * A token bucket for each key, in bounded memory. Keys are kept in two maps: when the newer one is full, it
 * replaces the older one. A flood of new keys therefore cannot lock others out, and a key that keeps asking
 * is always in one of the maps, so its limit is never reset.
 */
export class RateLimiter {
  readonly #tokenMs: number;
  readonly #slackMs: number;
  readonly #generationSize: number;
  /** Each bucket is stored as the time at which it will be full again. */
  #fullAtMs = new Map<string, number>();
  #olderFullAtMs = new Map<string, number>();

  constructor({perSecond, burst, maxKeys = 65_536}: RateLimit) {
    this.#tokenMs = 1000 / perSecond;
    this.#slackMs = (burst - 1) * this.#tokenMs;
    this.#generationSize = maxKeys / 2;
  }

  get size(): number {
    return this.#fullAtMs.size + this.#olderFullAtMs.size;
  }

  /** Takes a token and returns 0, or returns the milliseconds until there is one. */
  take(key: string, nowMs: number = performance.now()): number {
    const fullAtMs = Math.max(nowMs, this.#fullAtMs.get(key) ?? this.#olderFullAtMs.get(key) ?? 0);
    const waitMs = fullAtMs - this.#slackMs - nowMs;
    // The small margin allows for floating-point rounding.
    const allowed = waitMs < 0.001;
    this.#fullAtMs.set(key, allowed ? fullAtMs + this.#tokenMs : fullAtMs);
    if (this.#fullAtMs.size >= this.#generationSize) {
      this.#olderFullAtMs = this.#fullAtMs;
      this.#fullAtMs = new Map();
    }
    return allowed ? 0 : waitMs;
  }
}
