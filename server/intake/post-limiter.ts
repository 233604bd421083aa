import {RateLimiter} from '../../common/rate-limiter.ts';
import {RecentMap} from '../../common/recent-map.ts';
import {MAX_HEARTBEAT_BYTES} from '../../protocol/fields.ts';
import {Refusal} from '../../protocol/reply.ts';
import {serverId} from '../../protocol/server-id.ts';
import type {PostRates} from '../settings/post-rates.ts';

/** A server that has been forgotten is treated as a new one, which costs it one more try. */
const MAX_REMEMBERED_SERVERS = 131_072;
/** A server that restarts is soon overdue, but not at once, or one that restarts in a loop would use up the reserve. */
const RESTART_WAIT_MS = 1000;

interface LastPost {
  overdueAtMs: number;
  /** Whether a status of this server has been let through, and no shutdown since. */
  mayBeListed: boolean;
}

/** The rate limit's decision on one request, made before its body is read. */
export interface Allowance {
  /** Set if the address is over its ordinary limit. It answers whatever `admit` does not let through. */
  refusal: Refusal | undefined;
  /** Throws the refusal, unless this heartbeat may go on. */
  admit(endpoint: string, secret: string | undefined, isShutdown: boolean): void;
}

/**
 * Limits the posts of each network. With a token bucket alone, the servers that post most often would take every
 * token, and their neighbours would expire. So when the bucket is empty, two kinds of post still pass:
 *
 * - The post of a server that is overdue: it has had none accepted for a while, or it is new and has waited as it
 *   was told. These draw on a reserve that is sized for as many servers as the network may list.
 * - The shutdown of a server that had a post accepted.
 */
export class PostLimiter {
  readonly #ordinary: RateLimiter;
  readonly #inspected: RateLimiter;
  readonly #reserved: RateLimiter;
  readonly #overdueAfterMs: number;
  readonly #lastPosts = new RecentMap<LastPost>(MAX_REMEMBERED_SERVERS);
  readonly #clockMs: () => number;

  constructor(rates: PostRates, clockMs = (): number => performance.now()) {
    this.#ordinary = new RateLimiter(rates.ordinary);
    this.#inspected = new RateLimiter(rates.inspected);
    this.#reserved = new RateLimiter(rates.reserved);
    this.#overdueAfterMs = rates.overdueAfterMs;
    this.#clockMs = clockMs;
  }

  /** Counts one request. In a flood it throws the refusal at once, so that no work is spent on the body. */
  begin(network: string, bodyBytes: number): Allowance {
    const nowMs = this.#clockMs();
    const waitSeconds = Math.ceil(this.#ordinary.take(network, nowMs) / 1000);
    const refusal =
      waitSeconds > 0 ? new Refusal('rate_limited', `${network} posts too often.`, waitSeconds) : undefined;
    const cost = Math.max(1, bodyBytes / MAX_HEARTBEAT_BYTES);
    if (refusal && this.#inspected.take(network, nowMs, cost) > 0) throw refusal;

    const admit = (endpoint: string, secret: string | undefined, isShutdown: boolean): void => {
      // The Secret counts, or a neighbour that posts the same port could keep its owner from ever being overdue.
      const server = secret === undefined ? endpoint : `${endpoint} ${serverId(endpoint, secret)}`;
      const last = this.#lastPosts.get(server);
      if (refusal && !(isShutdown && last?.mayBeListed)) {
        if (!last) this.#lastPosts.set(server, {overdueAtMs: nowMs + waitSeconds * 1000, mayBeListed: false});
        if (!last || nowMs < last.overdueAtMs || this.#reserved.take(network, nowMs) > 0) throw refusal;
      }
      const overdueAtMs = nowMs + (isShutdown ? RESTART_WAIT_MS : this.#overdueAfterMs);
      const lastPost = {overdueAtMs, mayBeListed: !isShutdown};
      this.#lastPosts.set(server, lastPost);
      // A shutdown may come without the server's Secret, and must still be heard: the master then asks the server.
      this.#lastPosts.set(endpoint, lastPost);
    };
    return {refusal, admit};
  }
}
