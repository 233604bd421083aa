import type {Publisher} from './publisher.ts';

/** How often the feed is polled while nothing changes, which is the longest that a lone change waits. */
const IDLE_POLL_MS = 70;
/** While changes keep coming, they are published this often. Players read through a cache of one second. */
const BUSY_PERIOD_MS = 250;
/** Work that is too slow for that period is followed by a rest as long as itself, up to this. */
const MAX_REST_MS = 1500;

interface PacerOptions {
  /** How often `LastSeen` and `GeneratedAt` are brought up to date. */
  refreshMs: number;
  /** Is told, for each list that is written, how long its oldest change had waited in the publisher. */
  onPublish?: (lagSeconds: number) => void;
}

/**
 * Decides when a publisher works. A large list may skip turns, but the change files are written in every one, so
 * they wait for at most one writing of the list.
 */
export class Pacer {
  readonly #publisher: Publisher;
  readonly #options: PacerOptions;
  #listDueMs = 0;
  #refreshDueMs = 0;

  constructor(publisher: Publisher, options: PacerOptions) {
    this.#publisher = publisher;
    this.#options = options;
  }

  /** Does what is due, and gives the milliseconds to rest. */
  async turn(): Promise<number> {
    const startMs = performance.now();
    try {
      const hasChanged = await this.#publisher.follow();
      const nextMs = hasChanged
        ? Math.max(startMs + BUSY_PERIOD_MS, afterRest(startMs))
        : startMs + IDLE_POLL_MS;
      this.#writeListIfDue();
      if (startMs >= this.#refreshDueMs && (await this.#publisher.refresh()))
        this.#refreshDueMs = startMs + this.#options.refreshMs;
      return nextMs - performance.now();
    } catch (error) {
      this.#publisher.noteFailure(error);
      throw error;
    }
  }

  #writeListIfDue(): void {
    const startMs = performance.now();
    const behindSinceMs = this.#publisher.listBehindSinceMs;
    if (behindSinceMs === undefined || startMs < this.#listDueMs) return;
    this.#publisher.writeList();
    this.#listDueMs = afterRest(startMs);
    this.#options.onPublish?.((performance.now() - behindSinceMs) / 1000);
  }
}

/** The time at which work that began at `startMs`, and has just ended, may be done again. */
function afterRest(startMs: number): number {
  const nowMs = performance.now();
  return nowMs + Math.min(MAX_REST_MS, nowMs - startMs);
}
